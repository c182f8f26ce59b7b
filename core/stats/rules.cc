#include "core/stats/rules.h"

#include <limits>

#include "core/stats/fitted_threshold.h"

namespace cutoffd {
namespace {

constexpr double kNearOptimalShare = 0.01;
constexpr double kNothing = std::numeric_limits<double>::infinity();

std::optional<Cut> Cheapest(const TierCuts& cuts, const Limits& limits) {
  const bool priced = cuts.GetTariff().Prices(cuts.Tier());
  return cuts.Least([&](const Cut& cut) -> std::optional<double> {
    if (!AreMet(limits, cut)) return std::nullopt;
    return priced ? cut.cost : cut.fp + cut.fn;
  });
}

std::optional<Cut> Youden(const TierCuts& cuts) {
  return cuts.Least(
      [](const Cut& cut) { return 1 - cut.Recall().value_or(0) + cut.Fpr().value_or(0); });
}

void Include(ThresholdRange& range, const Cut& cut) {
  const double threshold = cut.threshold.value_or(kNothing);
  if (threshold > range.highest.value_or(kNothing)) range.highest = cut.threshold;
  if (threshold < range.lowest.value_or(kNothing)) range.lowest = cut.threshold;
}

ThresholdRange FindNearOptimal(const TierCuts& cuts, const Limits& limits, const Cut& cheapest) {
  ThresholdRange range{cheapest.threshold, cheapest.threshold};
  cuts.ForEach([&](const Cut& cut) {
    if (AreMet(limits, cut) && cut.cost <= cheapest.cost.value() * (1 + kNearOptimalShare))
      Include(range, cut);
  });
  return range;
}

// Cost rises to both sides of the best threshold, so the best within the limits is the nearest one
// that meets them, on one side or the other.
std::optional<Cut> NearestWithin(const TierCuts& cuts, const Limits& limits,
                                 std::optional<double> threshold) {
  if (limits.Empty() && !cuts.GetEvidence().unseen_from) return cuts.At(threshold);
  std::optional<Cut> above;
  std::optional<Cut> below;
  cuts.ForEach([&](const Cut& cut) {
    if (below || !AreMet(limits, cut)) return;
    (cut.threshold.value_or(kNothing) >= threshold.value_or(kNothing) ? above : below) = cut;
  });
  const bool take_above =
      above && (!below || above->threshold == threshold || above->cost <= below->cost);
  const std::optional<Cut>& nearest = take_above ? above : below;
  return nearest ? std::optional(cuts.At(nearest->threshold)) : std::nullopt;
}

// A cut that flags none of the scores whose outcomes can be seen says only that the best is higher.
bool IsUnseen(const TierCuts& cuts, const Cut& cut) {
  const std::optional<double> unseen_from = cuts.GetEvidence().unseen_from;
  return unseen_from && cut.threshold.value_or(kNothing) >= *unseen_from;
}

// The cut that `choose` gives, unless the evidence cannot speak for one.
Recommendation IfSound(const TierCuts& cuts, const Sweep& sweep, const auto& choose) {
  if (!cuts.GetEvidence().distrust.empty()) return {.withheld = cuts.GetEvidence().distrust};
  if (!sweep.IsEnough()) {
    return {.withheld = "There are too few events: it takes 30 of each class."};
  }
  const std::optional<Cut> cut = choose();
  if (!cut) return {.withheld = "No threshold meets the limits: the model is the problem."};
  if (IsUnseen(cuts, *cut)) {
    return {.withheld = "It may lie among the blocked scores, whose outcomes cannot be seen."};
  }
  return {cut};
}

Recommendation RecommendFrom(const TierCuts& cuts, const Sweep& sweep, const Limits& limits) {
  if (!cuts.GetTariff().Prices(cuts.Tier())) return {.withheld = "The point has no costs."};
  return IfSound(cuts, sweep, [&] {
    const Stakes stakes = cuts.GetTariff().StakesOf(cuts.Tier());
    return NearestWithin(cuts, limits, EstimateThreshold(sweep, cuts.GetEvidence().scale, stakes));
  });
}

Advice ApplyRules(const TierCuts& cuts, const Limits& limits) {
  const Sweep sweep = cuts.ToSweep();
  const Tariff& tariff = cuts.GetTariff();
  const Recommendation recommendation = RecommendFrom(cuts, sweep, limits);
  Advice advice{.withheld = recommendation.withheld};
  const auto by = [&](Rule rule) -> std::optional<Cut>& {
    return advice.cuts.at(static_cast<size_t>(rule));
  };
  by(Rule::kRecommended) = recommendation.cut;
  if (const auto threshold = tariff.AnalyticThreshold(cuts.Tier(), cuts.GetEvidence().scale)) {
    by(Rule::kAnalytic) = cuts.At(threshold);
  }
  if (sweep.Weight() == 0) return advice;

  if (tariff.Prices(cuts.Tier())) by(Rule::kEmpirical) = Cheapest(cuts, {});
  by(Rule::kConstrained) = limits.Empty() ? by(Rule::kEmpirical) : Cheapest(cuts, limits);
  if (by(Rule::kEmpirical) && by(Rule::kConstrained)) {
    advice.near_optimal = FindNearOptimal(cuts, limits, *by(Rule::kConstrained));
    if (recommendation.cut) Include(*advice.near_optimal, *recommendation.cut);
  }
  if (sweep.Pairs() == 0) return advice;

  by(Rule::kCalibrated) = CalibratedCut(cuts, sweep);
  by(Rule::kYouden) = Youden(cuts);
  if (!by(Rule::kConstrained)) advice.miss = FindMiss(cuts, limits);
  return advice;
}

}  // namespace

std::string_view Name(Rule rule) {
  constexpr std::array<std::string_view, kRules.size()> kNames = {
      "analytic", "empirical", "calibrated", "youden", "constrained", "recommended"};
  return kNames.at(static_cast<size_t>(rule));
}

Recommendation Recommend(const TierCuts& cuts, const Limits& limits) {
  return RecommendFrom(cuts, cuts.ToSweep(), limits);
}

Recommendation FewestErrors(const TierCuts& cuts, const Limits& limits) {
  return IfSound(cuts, cuts.ToSweep(), [&] { return Cheapest(cuts, limits); });
}

Advice Advise(const TierCuts& cuts, const Limits& limits) {
  Advice advice = ApplyRules(cuts, limits);
  for (std::optional<Cut>& cut : advice.cuts) {
    if (cut && IsUnseen(cuts, *cut)) cut.reset();
  }
  if (!advice.By(Rule::kConstrained)) advice.near_optimal.reset();
  return advice;
}

}  // namespace cutoffd
