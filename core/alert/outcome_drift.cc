#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/forecast/forecaster.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMinRatio{"min_ratio", 1.25, 1.01, 100};

constexpr std::array kPeriodsTested = {1, 2, 3, 5, 7, 10, 14, 28};
constexpr int kLeastReferencePeriods = 7;
constexpr double kLeastReports = 20;
// Evasion shows as fewer reports among flagged events, and more among the rest. The other two ways
// say less about the model, and need more evidence and a larger change.
constexpr double kEvasionZ = 3.7;
constexpr double kOtherZ = 4.5;
constexpr double kCalmZ = 1.5;
// How far the level wanders by itself, however long the window.
constexpr double kSlowNoise = 0.04;
// Where days differ, as with the weather, so do weeks: by this share of that variance.
constexpr double kLastingShareOfSwings = 0.1;
// A source with a smaller share of the reports cannot mislead, whatever its schedule.
constexpr double kNegligibleShare = 0.01;

struct Test {
  double reported = 0;  // Both weighted.
  double expected = 0;
  double z = 0;
};

struct Sums {
  double reported = 0;
  Mass due;  // By now, at the long-run rates.
  double eventual = 0;
};

// One group's reports for the events of a span.
struct Reports : Sums {
  Reports(const Development& development, std::span<const Cohort> cohorts, Span span,
          Duration period) {
    for (size_t d = 0; d < cohorts.size(); ++d) {
      const Time time = cohorts[d].slice.start;
      if (time < span.start || time >= span.end) continue;
      for (Sums* sums : {static_cast<Sums*>(this), &periods[FloorTo(time, period)]}) {
        sums->reported += development.reported[d].weight;
        sums->due += development.expected[d] * development.share_reported[d];
        sums->eventual += development.expected[d].weight;
      }
    }
  }

  // What a swing that is drawn for each period leaves of its variance in their sum.
  [[nodiscard]] double Concentration() const {
    double squares = 0;
    for (const auto& [start, sums] : periods) squares += std::pow(sums.due.weight / due.weight, 2);
    return squares;
  }

  std::map<Time, Sums> periods;
};

// How much the periods of a reference differ.
struct Scatter {
  double swings = 0;   // The relative variance that the learned clusters do not explain.
  double overall = 1;  // Their variance over that of independent events.
};

Scatter ScatterOf(const Reports& reference, const Dispersion& learned) {
  const double level = reference.reported / reference.due.weight;
  double residuals = 0;
  double squares = 0;
  for (const auto& [start, sums] : reference.periods) {
    residuals += std::pow(sums.reported - level * sums.due.weight, 2);
    squares += std::pow(level * sums.due.weight, 2);
  }
  const double by_clusters = reference.due.Unit() * reference.reported;
  const double swings = std::max((residuals - by_clusters) / squares,
                                 learned.swing * learned.swing - kLeastSwing * kLeastSwing);
  // A variance from few periods may be far too small. This widens it about as Student's t would.
  const double freedom = static_cast<double>(reference.periods.size()) - 1;
  return {swings * std::exp(kEvasionZ * kEvasionZ / (2 * freedom)),
          learned.clustering * std::max(residuals / by_clusters, 1.0)};
}

// Clusters and swings have heavy tails, so the period that differs most counts only as far as
// independent events would explain it. For those, this gives the reports as they are.
double Trimmed(const Reports& tested, double expected, double dispersion) {
  const double sign = tested.reported > expected ? 1 : -1;
  double worst = 0;
  for (const auto& [start, sums] : tested.periods)
    worst =
        std::max(worst, sign * (sums.reported - expected * sums.due.weight / tested.due.weight));
  // No period can lack more than it was due, so that tail is the lighter.
  const double doubted = worst * (1 - 1 / (sign > 0 ? dispersion : std::sqrt(dispersion)));
  return tested.reported - sign * std::min(doubted, std::abs(tested.reported - expected));
}

// The cohorts of `tested` against those of `reference`, if these have enough reports.
std::optional<Test> Compare(const Development& development, std::span<const Cohort> cohorts,
                            Span reference, Span tested, Duration period, double effort) {
  const Reports before(development, cohorts, reference, period);
  const Reports now(development, cohorts, tested, period);
  const double unit = before.due.Unit();
  if (std::ssize(before.periods) < kLeastReferencePeriods ||
      before.reported < kLeastReports * unit || before.due.weight <= 0 || now.due.weight <= 0) {
    return std::nullopt;
  }
  const double level = before.reported / before.due.weight;
  double expected = level * now.due.weight;
  // A change in how many events get any label may explain part of a difference, but makes none.
  expected = std::clamp(expected * effort, std::min(expected, now.reported),
                        std::max(expected, now.reported));

  const Scatter scatter = ScatterOf(before, development.dispersion);
  const double by_those_ages = level * before.eventual * now.due.weight / now.eventual / unit;
  const double relative_variance =
      kSlowNoise * kSlowNoise + 1 / (by_those_ages + 0.5) +
      scatter.swings * (now.Concentration() + before.Concentration() + kLastingShareOfSwings);
  return Test{now.reported, expected,
              NegativeBinomialZ(Trimmed(now, expected, scatter.overall) / now.due.Unit(),
                                expected / now.due.Unit(), relative_variance)};
}

std::string Summary(const Test& test, size_t group, Duration length) {
  constexpr ByGroup<std::array<std::string_view, 2>> kCauses = {
      {{"there is less fraud, or reports are missing", "more fraud is getting past the model"},
       {"precision has fallen, or reviews have stalled", "there is more fraud"}}};
  return fmt::format(
      "The {} events of the last {} have drawn {:.0f} positive reports, where {:.0f} were expected "
      "by now: {}.",
      group == kFlagged ? "flagged" : "unflagged", DurationPhrase(length), test.reported,
      test.expected, kCauses[group][test.z > 0 ? 1 : 0]);
}

Finding FindingOf(const ByGroup<std::optional<Test>>& tests, Duration length, double min_ratio,
                  bool firing) {
  const auto& [unflagged, flagged] = tests;
  const double together =
      unflagged && flagged ? (unflagged->z - flagged->z) / std::numbers::sqrt2 : 0;
  Finding finding;
  for (const size_t group : {kFlagged, kUnflagged}) {
    if (!tests[group]) continue;
    const Test& test = *tests[group];
    const bool evasion = (group == kFlagged) == (test.z < 0);
    const double ratio = std::pow(min_ratio, evasion ? 1 : 2);
    const double z = std::abs(test.z);
    const bool clear =
        evasion ? z >= kEvasionZ || (z >= kCalmZ && together >= kEvasionZ) : z >= kOtherZ;
    if (!firing && clear && DiffersBy(test.reported, test.expected, ratio))
      return Finding::Alarm(Summary(test, group, length));
    finding |= Finding::CalmIf(!firing || z < kCalmZ ||
                               !DiffersBy(test.reported, test.expected, std::sqrt(ratio)));
  }
  return finding;
}

// Fires when the latest events have drawn clearly more or fewer positive reports than events of
// their scores and ages drew before. It tests counts, since the estimate's errors are not all
// chance. While it fires, the events before it stay the reference.
class OutcomeDrift final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    const Duration period = PeriodOf(input.spec);
    if (FloorTo(input.now, period) == FloorTo(looked_at_, period)) return {};
    return {Look(input.quality->GetForecaster().OfAll(), input.spec, input.now)};
  }
  void AcceptNewBaseline() override { since_.reset(); }

  void Fields(FieldVisitor& field) override {
    field(1, "firing_for_events_since", since_);
    field(2, "last_episode_ended", ended_);
    field(3, "looked_at", looked_at_);
  }

 private:
  [[nodiscard]] Finding Look(const SegmentForecast& all, const MonitorSpec& spec, Time now);

  std::optional<Time> since_;  // While it fires: the first of the events that set it off.
  Time ended_;                 // Events before this belong to an episode that is over.
  Time looked_at_;
};

Finding OutcomeDrift::Look(const SegmentForecast& all, const MonitorSpec& spec, Time now) {
  looked_at_ = now;
  const auto unclear = [](const SourceCurve& source) {
    return source.arrival.unclear && std::ranges::max(source.shares) > kNegligibleShare;
  };
  if (all.classes.empty() ||
      std::ranges::any_of(all.classes[kPositives][kUnflagged].curve->sources, unclear))
    return {};
  const Duration period = PeriodOf(spec);
  const Time end = FloorTo(now, kDay);
  const Time accepted = spec.alerts.baseline_from.value_or(Time());
  Finding finding;
  for (const int periods : kPeriodsTested) {
    const Span tested{std::max(end - periods * period, since_.value_or(Time())), end};
    // An episode ends by its own latest week alone, which must be clearly fine.
    if (since_ ? periods != kLeastReferencePeriods : tested.start < ended_) continue;
    const Span reference{accepted <= now ? accepted : Time(),
                         std::min(tested.start, since_.value_or(end))};
    const auto compare = [&](size_t group) {
      const auto negatives =
          all.classes.size() > kNegatives
              ? Compare(all.classes[kNegatives][group], all.cohorts, reference, tested, period, 1)
              : std::nullopt;
      return Compare(all.classes[kPositives][group], all.cohorts, reference, tested, period,
                     negatives ? negatives->reported / negatives->expected : 1);
    };
    const ByGroup<std::optional<Test>> tests{compare(kUnflagged), compare(kFlagged)};
    finding |= FindingOf(tests, end - tested.start, spec.alerts.Get(kMinRatio), since_.has_value());
    if (finding.level != Finding::Level::kAlarm) continue;
    since_ = tested.start;
    break;
  }
  // Once the reference has aged out, the change is all there is, and quality_drop has taken over.
  if (since_ && finding.level == Finding::Level::kTooLittleData) finding = Finding::CalmIf(true);
  if (since_ && finding.level == Finding::Level::kCalm) {
    since_.reset();
    ended_ = end - kLeastReferencePeriods * period;
  }
  return finding;
}

}  // namespace

DetectorType OutcomeDriftType() {
  return {.name = "outcome_drift",
          .cadence = Cadence::kLook,
          .settings = {&kMinRatio},
          .has_baseline = true,
          .make = MakeDetector<OutcomeDrift>};
}

}  // namespace cutoffd
