#include "core/decision/cuts.h"

namespace cutoffd {
namespace {

// Costs such as 0.1 and 0.3 do not add exactly. Differences within this share of the sums that
// made them are ties.
constexpr double kRounding = 1e-12;

}  // namespace

TierCuts::TierCuts(std::span<const JudgedStep> steps, const Tariff& tariff, size_t tier)
    : steps_(steps), tariff_(&tariff), tier_(tier), bit_(static_cast<TierSet>(1U << tier)) {}

double TierCuts::Cost(const JudgedStep& step, bool flag) const {
  const auto others = static_cast<TierSet>(step.flagged & ~unsigned{bit_});
  return tariff_->Cost(step.step, flag ? others | bit_ : others).value_or(0);
}

Cut TierCuts::Tally(std::optional<double> threshold, const auto& flags) const {
  Cut cut{.threshold = threshold};
  double cost = 0;
  for (const JudgedStep& step : steps_) {
    if ((step.judged & bit_) == 0) continue;
    const bool flag = flags(step);
    (flag ? cut.tp : cut.fn) += step.step.positive.weight;
    (flag ? cut.fp : cut.tn) += step.step.negative.weight;
    cost += Cost(step, flag);
  }
  if (tariff_->Prices(0)) cut.cost = cost;
  return cut;
}

Cut TierCuts::Deployed(double threshold) const {
  return Tally(threshold, [&](const JudgedStep& step) { return (step.flagged & bit_) != 0; });
}

Cut TierCuts::At(std::optional<double> threshold) const {
  return Tally(threshold, [&](const JudgedStep& step) {
    return threshold && step.step.threshold >= *threshold;
  });
}

std::optional<Cut> TierCuts::Cheapest(std::optional<double> ceiling) const {
  if (!tariff_->Prices(tier_)) return std::nullopt;
  std::optional<double> best = ceiling;
  double flagged_cost = 0;  // Both of the steps between `best` and the current one.
  double passed_cost = 0;
  double weight = 0;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const JudgedStep& step = steps_[i];
    const double threshold = step.step.threshold;
    if (ceiling && threshold >= *ceiling) continue;
    if ((step.judged & bit_) != 0) {
      flagged_cost += Cost(step, true);
      passed_cost += Cost(step, false);
      weight += step.step.positive.weight + step.step.negative.weight;
    }
    const bool ends_score = i + 1 == steps_.size() || steps_[i + 1].step.threshold < threshold;
    if (ends_score && flagged_cost < passed_cost * (1 - kRounding)) {
      best = threshold;
      flagged_cost = passed_cost = 0;
    }
  }
  return weight > 0 ? std::optional(At(best)) : std::nullopt;
}

}  // namespace cutoffd
