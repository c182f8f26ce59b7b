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

constexpr std::array kPeriodsTested = {1, 2, 3, 5, 7, 14, 28};
constexpr int kLeastReferencePeriods = 7;
constexpr double kLeastReports = 20;
// Evasion shows as fewer reports among flagged events, and more among the rest. The other two ways
// say less about the model, and need more evidence and a larger change.
constexpr double kEvasionZ = 3.7;
constexpr double kOtherZ = 4.5;
constexpr double kCalmZ = 1.5;
// How far the level wanders by itself, however long the window.
constexpr double kSlowNoise = 0.04;
// A source with a smaller share of the reports cannot mislead, whatever its schedule.
constexpr double kNegligibleShare = 0.01;

struct Test {
  double reported = 0;  // Both weighted.
  double expected = 0;
  double z = 0;
};

// The cohorts of `tested` against those of `reference`, if these have enough reports.
std::optional<Test> Compare(const Development& development, std::span<const Cohort> cohorts,
                            Span reference, Span tested, Duration period, double effort) {
  struct Sums {
    double reported = 0;
    Mass due;  // By now, at the long-run rates.
    double eventual = 0;
  };
  Sums before;
  Sums now;
  std::map<Time, Sums> periods;
  std::map<Time, Sums> tested_periods;
  for (size_t d = 0; d < cohorts.size(); ++d) {
    const auto add = [&](Sums& sums) {
      sums.reported += development.reported[d].weight;
      sums.due += development.expected[d] * development.share_reported[d];
      sums.eventual += development.expected[d].weight;
    };
    const Time time = cohorts[d].slice.start;
    if (time >= tested.start && time < tested.end) {
      add(now);
      add(tested_periods[FloorTo(time, period)]);
    }
    if (time < reference.start || time >= reference.end) continue;
    add(before);
    add(periods[FloorTo(time, period)]);
  }
  const double unit = before.due.Unit();
  if (std::ssize(periods) < kLeastReferencePeriods || before.reported < kLeastReports * unit ||
      before.due.weight <= 0 || now.due.weight <= 0) {
    return std::nullopt;
  }
  const double level = before.reported / before.due.weight;
  // Periods differ by more than their clusters explain.
  double excess = 0;
  double squares = 0;
  for (const auto& [start, sums] : periods) {
    const double expected = level * sums.due.weight;
    excess += std::pow(sums.reported - expected, 2) - unit * expected;
    squares += expected * expected;
  }
  const double swings = std::max(excess / squares, 0.0);
  const double by_those_ages = level * before.eventual * now.due.weight / now.eventual / unit;
  double expected = level * now.due.weight;
  // A change in how many events get any label may explain part of a difference, but makes none.
  expected = std::clamp(expected * effort, std::min(expected, now.reported),
                        std::max(expected, now.reported));

  // Clusters and swings have heavy tails, so the period that differs most counts only as far as
  // independent events would explain it. That leaves independent events as they are.
  double worst = 0;
  double concentration = 0;  // One over the number of periods that the reports are due from.
  for (const auto& [start, sums] : tested_periods) {
    const double share = sums.due.weight / now.due.weight;
    concentration += share * share;
    const double gap = sums.reported - share * expected;
    const double dispersion = development.dispersion.clustering + swings * share * expected / unit;
    const double doubted = gap * (1 - 1 / (gap > 0 ? dispersion : std::sqrt(dispersion)));
    if (gap * (now.reported - expected) > 0 && std::abs(doubted) > std::abs(worst)) worst = doubted;
  }
  const double trimmed = std::clamp(now.reported - worst, std::min(expected, now.reported),
                                    std::max(expected, now.reported));
  return Test{now.reported, expected,
              NegativeBinomialZ(
                  trimmed / now.due.Unit(), expected / now.due.Unit(),
                  kSlowNoise * kSlowNoise + swings * concentration + 1 / (by_those_ages + 0.5))};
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
