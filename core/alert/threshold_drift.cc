#include <fmt/core.h>

#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/analysis/evaluation.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMinSaving{"min_saving", 0.02, 0.001, 1};

// It is the largest of many candidates' z-scores, looked at daily.
constexpr double kFiringZ = 3.5;
constexpr double kCalmZ = 2;

struct Move {
  double saving = 0;
  double z = 0;
};

// What it saves to flag the events between two thresholds, and how surely.
Move Flagging(const Mass& positives, const Mass& negatives, const Stakes& stakes,
              const Sweep& all) {
  const auto mean = [](const Price& price, const Mass& band, const Mass& otherwise) {
    const Mass& typical = band.weight > 0 ? band : otherwise;
    return price.Of(typical) / typical.weight;
  };
  const double gain = mean(stakes.gain, positives, all.Positives());
  const double harm = mean(stakes.harm, negatives, all.Negatives());
  const Mass band = positives + negatives;
  if (gain <= 0 || harm <= 0 || band.weight <= 0) return {};
  const bool by_amount = stakes.gain.per_amount != 0 || stakes.harm.per_amount != 0;
  const double count = band.EffectiveCount() / (by_amount ? kAmountSpread : 1);
  return {gain * positives.weight - harm * negatives.weight,
          BinomialZ(positives.weight / band.weight, harm / (harm + gain), count)};
}

Mass Between(const Mass& a, const Mass& b) {
  return {std::abs(a.weight - b.weight), std::abs(a.square - b.square),
          std::abs(a.amount - b.amount)};
}

Finding Test(const LabeledWindow& labeled, const MonitorSpec& spec, size_t tier) {
  const PointSpec& point = spec.points[tier];
  const double today = point.threshold.Uniform().value();
  if (!labeled.sweep.IsEnough()) return {};
  const Tariff tariff = TariffOf(spec.points);
  const TierCuts cuts(labeled.reading.evidence, tariff, tier);
  const Sweep sweep = cuts.ToSweep();
  if (sweep.Pairs() == 0) return {};
  const double cost = cuts.At(today).cost.value();
  const std::optional<double> unseen_from = labeled.reading.evidence.unseen_from;

  Step flagged_today;
  for (const Step& step : sweep.Steps()) {
    if (step.threshold < today) break;
    flagged_today.positive += step.positive;
    flagged_today.negative += step.negative;
  }
  Finding finding = Finding::CalmIf(true);
  double best = 0;
  Step flagged;
  auto next = sweep.Steps().begin();
  cuts.ForEach([&](const Cut& cut) {
    const double threshold = cut.threshold.value_or(HUGE_VAL);
    for (; next != sweep.Steps().end() && next->threshold >= threshold; ++next) {
      flagged.positive += next->positive;
      flagged.negative += next->negative;
    }
    if ((unseen_from && threshold >= *unseen_from) || !AreMet(point.limits, cut)) return;
    const double sign = threshold < today ? 1 : -1;
    const Move move =
        Flagging(Between(flagged.positive, flagged_today.positive),
                 Between(flagged.negative, flagged_today.negative), tariff.StakesOf(tier), sweep);
    // It must pay against the tier below, and in total with the others as they are.
    const double share =
        Ratio(std::min(sign * move.saving, cost - cut.cost.value()), cost).value_or(0);
    if (share >= spec.alerts.Get(kMinSaving) / 2 && sign * move.z > kCalmZ)
      finding |= Finding::CalmIf(false);
    if (share < std::max(spec.alerts.Get(kMinSaving), best) || sign * move.z <= kFiringZ) return;
    best = share;
    finding = Finding::Alarm(
        fmt::format("In {}, {} would have cost {} less than the threshold {:g}.", labeled.name,
                    cut.threshold ? fmt::format("{:g}", threshold) : "flagging nothing",
                    SharePhrase(share), today));
  });
  return finding;
}

// Fires when another threshold within the limits would clearly cost less than today's.
class ThresholdDrift final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    return {Test(input.quality->Longest(), input.spec, input.subject.tier)};
  }
};

}  // namespace

DetectorType ThresholdDriftType() {
  return {
      .name = "threshold_drift",
      .scope = Scope::kPoint,
      .cadence = Cadence::kLook,
      .settings = {&kMinSaving},
      .applies_to = [](const PointSpec& point) { return point.costs && point.threshold.Uniform(); },
      .make = MakeDetector<ThresholdDrift>};
}

}  // namespace cutoffd
