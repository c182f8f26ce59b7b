#include <fmt/format.h>

#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/analysis/evaluation.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMinShortfall{"min_shortfall", 0.02, 0, 1};

// The luck that every cut is granted, in both classes at once.
constexpr double kZ = 3;

// The cut as it might be with more events, if these were unlucky in their clusters or their days.
Cut WithLuck(Cut cut, const Sweep& sweep, const Reading& reading, double swing) {
  const double days = reading.evidence.days;
  const auto margin = [&](double part, const Mass& all) {
    const double unit = all.Unit();
    return kZ * std::sqrt(unit * std::max(part, unit) * std::max(1 - part / all.weight, 0.0));
  };
  // More fraud on some days raises precision, and leaves recall as it is.
  const double more_fraud = 1 + kZ * swing / std::sqrt(std::max(days, 1.0));
  const double caught = std::min(margin(cut.tp, sweep.Positives()), cut.fn);
  const double spared = std::min(margin(cut.fp, sweep.Negatives()), cut.fp);
  cut.tp = (cut.tp + caught) * more_fraud;
  cut.fn = (cut.fn - caught) * more_fraud;
  cut.fp -= spared;
  cut.tn += spared;
  cut.flagged_per_day -=
      kZ * std::sqrt(reading.effects.negatives * std::max(cut.flagged_per_day, 0.0) / days);
  return cut;
}

Finding Test(const LabeledWindow& labeled, const MonitorSpec& spec, size_t tier, double swing) {
  const Evidence& evidence = labeled.reading.evidence;
  const Tariff tariff = TariffOf(spec.points);
  const TierCuts cuts(evidence, tariff, tier);
  const Sweep sweep = cuts.ToSweep();
  // Without the blocked events, neither recall nor precision is the model's own.
  if (!labeled.sweep.IsEnough() || sweep.Pairs() == 0 || evidence.unseen_from) return {};
  const Limits& limits = spec.points[tier].limits;
  const std::optional<Miss> miss = FindMiss(cuts, limits);
  if (!miss) return Finding::CalmIf(true);

  bool possible = Shortfall(limits, miss->nearest) < spec.alerts.Get(kMinShortfall);
  cuts.ForEach([&](const Cut& cut) {
    // Luck with a handful of flags says nothing of the precision that can be had.
    const bool meaningful = cut.tp + cut.fp >= kEnoughEvents * sweep.Positives().Unit() /
                                                   labeled.reading.effects.positives;
    possible =
        possible || (meaningful && AreMet(limits, WithLuck(cut, sweep, labeled.reading, swing)));
  });
  if (possible) return Finding::CalmIf(false);
  const Cut& nearest = miss->nearest;
  return Finding::Alarm(
      fmt::format("No threshold meets the limits in {}; the nearest has recall {}, precision {}, "
                  "FPR {} and {:.0f} flags a day.",
                  labeled.name, SharePhrase(nearest.Recall().value_or(0)),
                  SharePhrase(nearest.Precision().value_or(0)),
                  SharePhrase(nearest.Fpr().value_or(0)), nearest.flagged_per_day));
}

// Fires when no threshold would meet the point's limits, even with luck.
class TargetUnreachable final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    return {Test(input.quality->Longest(), input.spec, input.subject.tier,
                 input.quality->GetForecaster().Dispersions()[kPositives].swing)};
  }
};

}  // namespace

DetectorType TargetUnreachableType() {
  return {.name = "target_unreachable",
          .scope = Scope::kPoint,
          .cadence = Cadence::kLook,
          .settings = {&kMinShortfall},
          .applies_to = [](const PointSpec& point) { return !point.limits.Empty(); },
          .make = MakeDetector<TargetUnreachable>};
}

}  // namespace cutoffd
