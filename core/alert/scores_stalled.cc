#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "core/alert/baseline.h"
#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMaxShare{"max_share", 0.2, 0, 0.9};

// Longer than a day, since a daily batch may come late.
constexpr size_t kLongest = 30 * kTicksPerHour;
constexpr std::array<size_t, 5> kWindows = {2, 6, kTicksPerHour, 4 * kTicksPerHour, kLongest};
constexpr size_t kShortestForBatches = 4 * kTicksPerHour;
// It pages, and is tested at every tick.
constexpr double kZ = 6;
// With fewer, even silence is not that far from chance.
constexpr double kLeastExpected = kZ * kZ / 2;
// A probe or two is no recovery.
constexpr double kLeastScoresToRecover = 5;
// On a holiday, traffic may be this share of even the least usual.
constexpr double kShareInSpecialPeriod = 0.25;
// A tick with this share of its hour's mean is a lull. Traffic with one in this share of its busy
// hours comes in batches.
constexpr double kLullShare = 0.05;

// Fires when far fewer scores come than the least that this hour of the week has had.
class ScoresStalled final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    // Records that came but were rejected have an alert of their own.
    const TickCounts& counts = input.tick->counts;
    const auto arrived = static_cast<double>(counts.Scores() + counts.rejected_scores);
    return {Advance(input.tick->time, arrived, input.Setting(kMaxShare))};
  }
  void AcceptNewBaseline() override;

  void Fields(FieldVisitor& field) override {
    field(1, "baseline", baseline_);
    field(2, "recent", recent_);
    field(3, "days", days_);
    field(4, "ticks", ticks_);
    field(5, "this_hour", hour_);
    field(6, "lulls", lulls_);
    field(7, "firing", firing_);
  }

 private:
  [[nodiscard]] Finding Advance(const TickTime& time, double scores, double max_share);
  [[nodiscard]] Finding Test(const TickTime& time, double max_share) const;
  void NoteLulls(double scores);

  Baseline baseline_;
  RollingSum<Fraction> recent_;  // The scores, and the least that were expected.
  // The same by each hour's own volume, for batches that have empty hours beside them.
  RollingSum<Fraction, kLongest / kTicksPerHour> days_;
  size_t ticks_ = 0;
  std::vector<double> hour_;  // The scores in each tick of the hour so far.
  Fraction lulls_;            // Of the busy hours, those with a silent tick: traffic in batches.
  bool firing_ = false;
};

Finding ScoresStalled::Advance(const TickTime& time, double scores, double max_share) {
  if (time.blind) return {};
  ++ticks_;
  recent_.Add({scores, baseline_.Lowest(time.slot, 1)});
  days_.Add({scores, baseline_.Lowest(time.slot, 0)});
  const Finding finding = Test(time, max_share);
  const bool firing = finding.level == Finding::Level::kAlarm ||
                      (firing_ && finding.level != Finding::Level::kCalm);
  // A recovery is judged by what comes after the alarm, and the next alarm by what comes after
  // that.
  if (std::exchange(firing_, firing) != firing) {
    recent_ = {};
    days_ = {};
  }
  if (!firing) NoteLulls(scores);
  baseline_.Observe(time, {scores, 1}, firing);
  return finding;
}

Finding ScoresStalled::Test(const TickTime& time, double max_share) const {
  const bool in_batches = lulls_.part > kLullShare * lulls_.whole;
  Finding finding;
  for (const size_t ticks : kWindows) {
    const auto [scores, least] = ticks == kLongest ? days_.Last(ticks) : recent_.Last(ticks);
    if (firing_) {
      if (scores >= std::max(std::sqrt(max_share) * least, kLeastScoresToRecover))
        return Finding::CalmIf(true);
      continue;
    }
    if ((in_batches && (ticks < kShortestForBatches || ticks_ < kLongest)) ||
        ticks > recent_.Count())
      continue;
    if (least < kLeastExpected) continue;
    const double share = time.special ? max_share * kShareInSpecialPeriod : max_share;
    if (scores <= share * least && NegativeBinomialZ(scores, least, 0) <= -kZ) {
      return Finding::Alarm(
          fmt::format("{:.0f} scores came in the last {}, where at least {:.0f} were expected.",
                      scores, DurationPhrase(days_.Covered(ticks) * kTick), least));
    }
    finding = Finding::CalmIf(true);
  }
  return finding;
}

void ScoresStalled::NoteLulls(double scores) {
  constexpr double kBusyHour = 10 * kTicksPerHour;
  constexpr double kFade = 1 - 1.0 / kHoursPerWeek;
  hour_.push_back(scores);
  if (hour_.size() < kTicksPerHour) return;
  const double total = std::accumulate(hour_.begin(), hour_.end(), 0.0);
  if (total >= kBusyHour) {
    const bool lull = std::ranges::min(hour_) < kLullShare * total / kTicksPerHour;
    lulls_ = {kFade * lulls_.part + (lull ? 1 : 0), kFade * lulls_.whole + 1};
  }
  hour_.clear();
}

void ScoresStalled::AcceptNewBaseline() {
  baseline_.Relearn();
  recent_ = {};
  days_ = {};
  firing_ = false;
}

}  // namespace

DetectorType ScoresStalledType() {
  return {.name = "scores_stalled",
          .settings = {&kMaxShare},
          .has_baseline = true,
          .make = MakeDetector<ScoresStalled>};
}

}  // namespace cutoffd
