#include "core/stats/intervals.h"

#include <algorithm>
#include <cmath>

namespace cutoffd {
namespace {

// Wilson's, for the share that `hits` are of both.
std::optional<Interval> ShareInterval(const Mass& hits, const Mass& misses) {
  const Mass all = hits + misses;
  if (all.weight <= 0) return std::nullopt;
  const double p = hits.weight / all.weight;
  // A class that is absent says nothing of its own weights.
  const double unit =
      hits.weight > 0 && misses.weight > 0 ? std::lerp(hits.Unit(), misses.Unit(), p) : all.Unit();
  const double k = kIntervalZ * kIntervalZ * unit / all.weight;
  const double half = std::sqrt(k * p * (1 - p) + k * k / 4);
  return Interval{std::clamp((p + k / 2 - half) / (1 + k), 0.0, p),
                  std::clamp((p + k / 2 + half) / (1 + k), p, 1.0)};
}

// Of the cost of some events of one class, whose number is a matter of chance too.
double CostVariance(const Tariff& tariff, Mass Step::* of_class, const Mass& mass,
                    TierSet flagged) {
  if (mass.weight <= 0) return 0;
  Step one;
  one.*of_class = {.weight = 1};
  const double fixed = tariff.Cost(one, flagged);
  one.*of_class = {.amount = mass.amount / mass.weight};
  const double by_amount = tariff.Cost(one, flagged);
  return mass.square *
         (fixed * fixed + 2 * fixed * by_amount + kAmountSpread * by_amount * by_amount);
}

}  // namespace

CutIntervals DeployedIntervals(const TierCuts& cuts) {
  const Tariff& tariff = cuts.GetTariff();
  const unsigned bit = 1U << cuts.Tier();
  std::array<Step, size_t{1} << 8U> by_tiers{};
  for (const JudgedStep& step : cuts.GetEvidence().steps) {
    if ((step.judged & bit) == 0) continue;
    by_tiers[step.flagged].positive += step.step.positive;
    by_tiers[step.flagged].negative += step.step.negative;
  }
  Step flagged;
  Mass missed;
  double cost = 0;
  double variance = 0;
  for (unsigned tiers = 0; tiers < by_tiers.size(); ++tiers) {
    const Step& events = by_tiers[tiers];
    if (events.Weight() <= 0) continue;
    ((tiers & bit) != 0 ? flagged.positive : missed) += events.positive;
    if ((tiers & bit) != 0) flagged.negative += events.negative;
    const auto set = static_cast<TierSet>(tiers);
    cost += tariff.Cost(events, set);
    variance += CostVariance(tariff, &Step::positive, events.positive, set) +
                CostVariance(tariff, &Step::negative, events.negative, set);
  }
  CutIntervals intervals{ShareInterval(flagged.positive, flagged.negative),
                         ShareInterval(flagged.positive, missed)};
  const double half = kIntervalZ * std::sqrt(variance);
  if (tariff.Prices(0)) intervals.cost = {std::max(cost - half, 0.0), cost + half};
  return intervals;
}

void Widen(std::optional<Interval>& interval, std::optional<double> value,
           std::optional<double> other, double highest) {
  if (!interval || !value || !other) return;
  auto& [lower, upper] = *interval;
  if (*other < *value) lower = std::max(*value - std::hypot(*value - lower, *value - *other), 0.0);
  if (*other > *value)
    upper = std::min(*value + std::hypot(upper - *value, *other - *value), highest);
}

}  // namespace cutoffd
