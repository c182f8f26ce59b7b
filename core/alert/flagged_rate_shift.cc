#include "core/alert/flagged_rate_shift.h"

#include <fmt/core.h>

#include "core/alert/alerts.h"
#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/stats/significance.h"
#include "core/stats/sweep.h"

namespace cutoffd {
namespace {

constexpr std::string_view kName = "flagged_rate_shift";
constexpr AlertSetting kMinRatio{"min_ratio", 1.2, 1.01, 100};

// Segments are many, and page nobody, so they fire only for a larger change.
constexpr double kSegmentRatioPower = 1.5;
// A segment that has been idle for this long has gone, and its alert ends.
constexpr size_t kIdleTicksToEnd = 3 * kTicksPerDay;

// Short windows are tested often, so they need more evidence, and a larger change.
struct Test {
  size_t ticks;
  double z;
  double ratio_power;  // Of the least ratio.

  [[nodiscard]] double Ratio(const FlaggedRateShift::Sensitivity& sensitivity) const {
    return std::pow(sensitivity.min_ratio, ratio_power);
  }
};

constexpr std::array kTests = {Test{1, 5.3, 2},  Test{3, 5.1, 1.6}, Test{12, 4.8, 1},
                               Test{36, 4.5, 1}, Test{96, 4.1, 1},  Test{kTicksPerDay, 3.8, 1}};
constexpr double kLeastExpected = 1;
// Fewer could be one customer's retries.
constexpr double kLeastFlagsToRise = 8;
// A burst on more than this share of the days is a habit. One a week is not, and still fires.
constexpr double kHabitShare = 0.25;
// An episode's first hours count among the day's peaks, so that a burst that recurs is learned. Its
// later ones do not, so that a shift that lasts is not.
constexpr size_t kTicksOfABurst = 2 * kTicksPerHour;
// Creep is one test a week.
constexpr double kCreepZ = 4;
// A window is calm within half the least ratio, or where chance explains it easily.
constexpr double kCalmRatio = 1.1;
constexpr double kCalmZ = 1.5;
// An episode that is no clearer than this after a long weekend was a false alarm.
constexpr size_t kTicksToDoubt = 3 * kTicksPerDay;
constexpr double kDoubtZ = 2;
// How far from an episode's level a calm window must be to end it. A whole day needs less, so that
// sparse traffic recovers at all.
constexpr double kRecoveryZ = 4.5;
constexpr double kRecoveryZOfADay = 2;

double ZOf(const FlagCounts& sum, size_t ticks) {
  return NegativeBinomialZ(sum.flagged, sum.Due(), sum.Extra(ticks <= kTicksPerHour));
}

double LevelOf(const FlagCounts& sum) { return (sum.flagged + 0.5) / (sum.Due() + 0.5); }

bool IsCalm(const FlagCounts& sum, size_t ticks) {
  return !DiffersBy(sum.flagged, sum.Due(), kCalmRatio) || std::abs(ZOf(sum, ticks)) < kCalmZ;
}

}  // namespace

const FlaggedRateShift* FlaggedRateShift::Find(const Alerts& alerts, const std::string& segment,
                                               const std::string& point) {
  return static_cast<const FlaggedRateShift*>(
      alerts.Detectors().Find({FindDetectorType(kName), point, segment}));
}

FlaggedRateShift::Sensitivity FlaggedRateShift::SensitivityFor(const MonitorSpec& spec,
                                                               const Alerts& alerts, bool of_all,
                                                               const std::string& point) {
  const double ratio = spec.alerts.Get(kMinRatio);
  const auto points = static_cast<double>(spec.points.size());
  if (of_all) return {ratio, points, alerts.FraudClustering()};
  const size_t segments = alerts.Detectors().Count(*FindDetectorType(kName), point);
  return {std::pow(ratio, kSegmentRatioPower), points * static_cast<double>(segments),
          alerts.FraudClustering(), Find(alerts, std::string(kAllSegmentName), point)};
}

void FlaggedRateShift::Fields(FieldVisitor& field) {
  field(1, "baseline", baseline_);
  field(2, "recent", recent_);
  field(3, "episode", episode_);
  field(4, "first_level", first_level_);
  field(5, "episode_ticks", episode_ticks_);
  field(6, "idle_ticks", idle_ticks_);
  field(7, "hours", hours_);
  field(8, "clustering", clustering_);
  field(9, "peaks_by_window", peaks_);
}

Findings FlaggedRateShift::Judge(const DetectorInput& input) {
  const Subject& subject = input.subject;
  const bool of_all = subject.segment->id == kAllSegment;
  const Finding finding =
      Advance(input.tick->time, FlaggedOf(input.tick->counts.Of(subject.segment->id), subject.tier),
              SensitivityFor(input.spec, input.alerts, of_all, subject.point->name));
  return {of_all || idle_ticks_ < kIdleTicksToEnd ? finding : Finding{Finding::Level::kGone}};
}

Finding FlaggedRateShift::Advance(const TickTime& time, const Fraction& counts,
                                  const Sensitivity& sensitivity) {
  idle_ticks_ = counts.whole > 0 ? 0 : idle_ticks_ + 1;
  const double design_effect = clustering_.DesignEffect(
      counts.whole, sensitivity.all != nullptr ? &sensitivity.all->clustering_ : nullptr);
  const Fraction effective = counts.Times(1 / design_effect);
  expected_ = counts.whole > 0 ? baseline_.Expect(time, effective.whole) : std::nullopt;
  const FlagCounts tick =
      expected_ ? FlagCounts::Of(counts, design_effect, time.surplus, *expected_) : FlagCounts();
  recent_.Add(tick);
  const Time hour = FloorTo(time.end - kTick, std::chrono::hours(1));
  if (hours_.empty() || hours_.back().start != hour) hours_.push_back({hour});
  if (hours_.size() > 2 * kHoursPerWeek) hours_.pop_front();
  hours_.back().counts += counts;
  hours_.back().judged += tick;

  Finding finding;
  if (!episode_) {
    finding = TestWindows(sensitivity);
  } else if (++episode_ticks_; HasRecovered(*episode_)) {
    // The long windows still hold the episode, and would fire again.
    recent_ = {};
    episode_.reset();
    finding = Finding::CalmIf(true);
  } else {
    *episode_ += tick;
    finding = Finding::Alarm(fmt::format("The flagged rate is still {:.2f} times its baseline.",
                                         episode_->flagged / episode_->expected));
  }
  baseline_.Observe(time, effective, episode_.has_value());
  clustering_.Observe(time, counts);
  NotePeaks(time);
  return finding;
}

void FlaggedRateShift::NotePeaks(const TickTime& time) {
  static_assert(kTests.size() == kWindows);
  const bool learns = expected_ && !time.special && (!episode_ || episode_ticks_ <= kTicksOfABurst);
  for (size_t test = 0; test < kWindows; ++test) {
    auto& [rises, falls] = peaks_[test];
    if (learns) {
      const double z = ZOf(recent_.Last(kTests[test].ticks), kTests[test].ticks);
      rises.Observe(std::max(z, 0.0));
      falls.Observe(std::max(-z, 0.0));
    }
    if (!time.EndsDay()) continue;
    rises.EndDay();
    falls.EndDay();
  }
}

double FlaggedRateShift::LongestRun(const Sensitivity& sensitivity) const {
  // A segment's own events are too few to tell.
  return (sensitivity.all != nullptr ? *sensitivity.all : *this)
      .clustering_.LongestRun(sensitivity.fraud_clustering);
}

double FlaggedRateShift::Bar(size_t test, bool rise, const Sensitivity& sensitivity) const {
  const auto fence = [&](const FlaggedRateShift& detector) {
    return (rise ? detector.peaks_[test].rises : detector.peaks_[test].falls).Fence(kHabitShare);
  };
  const double own = std::max(
      {kTests[test].z, fence(*this), sensitivity.all != nullptr ? fence(*sensitivity.all) : 0});
  return own * BonferroniZ(kTests[test].z, sensitivity.tests) / kTests[test].z;
}

Finding FlaggedRateShift::TestWindows(const Sensitivity& sensitivity) {
  const auto fire = [&](const FlagCounts& sum, std::string summary) {
    episode_ = sum;
    first_level_ = LevelOf(sum);
    episode_ticks_ = 0;
    return Finding::Alarm(std::move(summary));
  };
  FlagCounts sum;
  for (const Test& test : kTests) {
    sum = recent_.Last(test.ticks);
    if (!DiffersBy(sum.flagged, sum.Due(), test.Ratio(sensitivity)) ||
        std::max(sum.flagged, sum.expected) < kLeastFlagsToRise ||
        sum.Evidence(test.ticks <= kTicksPerHour, LongestRun(sensitivity)) <
            Bar(&test - kTests.data(), sum.flagged > sum.expected, sensitivity)) {
      continue;
    }
    return fire(
        sum,
        fmt::format("{} of the {:.0f} events of the last {} were flagged, where {} was expected.",
                    SharePhrase(sum.Share()), sum.AllEvents(),
                    DurationPhrase(recent_.Covered(test.ticks) * kTick),
                    SharePhrase(sum.expected / sum.events)));
  }
  if (const auto week =
          baseline_.UndoCreep(sensitivity.min_ratio, BonferroniZ(kCreepZ, sensitivity.tests))) {
    recent_ = {};
    return fire(
        {.flagged = week->part, .expected = week->whole},
        fmt::format("The flagged rate has crept to {:.2f} times its level of the first weeks.",
                    week->part / week->whole));
  }
  return sum.expected >= kLeastExpected ? Finding::CalmIf(true) : Finding();
}

bool FlaggedRateShift::HasRecovered(const FlagCounts& episode) const {
  // If the baseline's own doubt explains days of it, the baseline was wrong and must go on
  // learning.
  if (episode_ticks_ >= kTicksToDoubt && std::abs(ZOf(episode, episode_ticks_)) < kDoubtZ)
    return true;
  // The healthy ticks after a burst pull the episode's mean towards the baseline.
  const bool diluted = std::abs(std::log(LevelOf(episode))) < std::abs(std::log(first_level_)) / 2;
  const double level = diluted ? first_level_ : LevelOf(episode);
  return std::ranges::any_of(kTests, [&](const Test& test) {
    if (test.ticks < kTicksPerHour / 4 || test.ticks > episode_ticks_) return false;
    const FlagCounts sum = recent_.Last(test.ticks);
    if (sum.expected < kLeastExpected || !IsCalm(sum, test.ticks)) return false;
    // Calm may only mean too few events. It must also be clearly away from the episode's level.
    const double z = NegativeBinomialZ(sum.flagged, level * sum.expected,
                                       sum.Extra(test.ticks <= kTicksPerHour));
    return (level > 1 ? -z : z) >= (test.ticks == kTicksPerDay ? kRecoveryZOfADay : kRecoveryZ);
  });
}

void FlaggedRateShift::AcceptNewBaseline() {
  baseline_.Relearn();
  recent_ = {};
  episode_.reset();
}

std::optional<RateBand> FlaggedRateShift::BandOf(const FlagCounts& sum, size_t ticks,
                                                 const Sensitivity& sensitivity) const {
  if (sum.expected <= 0) return std::nullopt;
  const Test& test = *std::ranges::find_if(kTests, [&](const Test& t) { return t.ticks >= ticks; });
  // By bisection of the ratio's logarithm.
  const auto bound = [&](double inner, double outer) {
    const double bar = Bar(&test - kTests.data(), outer > inner, sensitivity);
    for (int halvings = 0; halvings < 16; ++halvings) {
      const double middle = std::sqrt(inner * outer);
      FlagCounts other = sum;
      other.flagged = middle * sum.expected;
      const double z = other.Evidence(ticks <= kTicksPerHour, LongestRun(sensitivity));
      (z < bar ? inner : outer) = middle;
    }
    return std::min(inner * sum.expected / sum.events, 1.0);
  };
  const double ratio = test.Ratio(sensitivity);
  return RateBand{sum.expected / sum.events, bound(1 / ratio, 1e-6), bound(ratio, 1e6)};
}

std::optional<RateBand> FlaggedRateShift::Band(Duration length,
                                               const Sensitivity& sensitivity) const {
  const auto ticks = std::clamp<size_t>(length / kTick, 1, kTicksPerDay);
  const FlagCounts sum = recent_.Last(ticks);
  return BandOf(sum, ticks, sensitivity);
}

std::vector<FlaggedHour> FlaggedRateShift::Hours(const Sensitivity& sensitivity) const {
  std::vector<FlaggedHour> hours;
  for (const auto& [start, counts, judged] : hours_) {
    hours.push_back(
        {start, Ratio(counts.part, counts.whole), BandOf(judged, kTicksPerHour, sensitivity)});
  }
  return hours;
}

std::optional<RateBand> FlaggedBand(const MonitorSpec& spec, const Alerts& alerts,
                                    const std::string& segment, const std::string& point,
                                    Duration length) {
  const FlaggedRateShift* rate = FlaggedRateShift::Find(alerts, segment, point);
  if (rate == nullptr) return std::nullopt;
  return rate->Band(
      length, FlaggedRateShift::SensitivityFor(spec, alerts, segment == kAllSegmentName, point));
}

FlaggedHours FlaggedByHour(const MonitorSpec& spec, const Alerts& alerts,
                           const std::string& segment) {
  FlaggedHours hours;
  for (const PointSpec& point : spec.points) {
    if (const FlaggedRateShift* rate = FlaggedRateShift::Find(alerts, segment, point.name)) {
      hours[point.name] = rate->Hours(
          FlaggedRateShift::SensitivityFor(spec, alerts, segment == kAllSegmentName, point.name));
    }
  }
  return hours;
}

DetectorType FlaggedRateShiftType() {
  return {.name = kName,
          .scope = Scope::kPointAndSegment,
          .settings = {&kMinRatio},
          .has_baseline = true,
          .make = MakeDetector<FlaggedRateShift>};
}

}  // namespace cutoffd
