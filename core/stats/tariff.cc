#include "core/stats/tariff.h"

#include <cmath>

namespace cutoffd {

Tariff::Tariff(const std::vector<std::optional<Costs>>& tiers) : actions_(1) {
  for (const std::optional<Costs>& costs : tiers) {
    if (!costs) {
      actions_.push_back({actions_.back().positive, actions_.back().negative, false});
      continue;
    }
    if (actions_.size() == 1) actions_[0] = {costs->false_negative, Price{}, true};
    actions_.push_back({costs->true_positive, costs->false_positive, actions_[0].stated});
  }
}

Stakes Tariff::StakesOf(size_t tier) const {
  const Action& below = actions_[tier];
  const Action& own = actions_[tier + 1];
  return {below.positive - own.positive, own.negative - below.negative};
}

std::optional<double> Tariff::BreakEven(size_t tier) const {
  const auto [gain, harm] = StakesOf(tier);
  if (!Prices(tier) || gain.per_amount != 0 || harm.per_amount != 0 || gain.fixed < 0 ||
      harm.fixed < 0) {
    return std::nullopt;
  }
  return Ratio(harm.fixed, harm.fixed + gain.fixed);
}

std::optional<double> Tariff::AnalyticThreshold(size_t tier, Scale scale) const {
  const std::optional<double> probability = BreakEven(tier);
  if (!probability || scale == Scale::kRaw) return std::nullopt;
  if (scale == Scale::kProbability) return probability;
  const auto [gain, harm] = StakesOf(tier);
  const double logit = std::log(harm.fixed / gain.fixed);
  return std::isfinite(logit) ? std::optional(logit) : std::nullopt;
}

}  // namespace cutoffd
