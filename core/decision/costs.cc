#include "core/decision/costs.h"

#include <bit>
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

std::optional<double> Tariff::Cost(const Step& events, TierSet flagged) const {
  if (!actions_[0].stated) return std::nullopt;
  const Action& action = actions_[std::bit_width(flagged)];
  return action.positive.Of(events.positive) + action.negative.Of(events.negative);
}

std::optional<double> Tariff::AnalyticThreshold(size_t tier, Scale scale) const {
  const Action& below = actions_[tier];
  const Action& action = actions_[tier + 1];
  if (!action.stated || scale == Scale::kRaw ||
      action.negative.per_amount != below.negative.per_amount ||
      action.positive.per_amount != below.positive.per_amount) {
    return std::nullopt;
  }
  const double harm = action.negative.fixed - below.negative.fixed;
  const double gain = below.positive.fixed - action.positive.fixed;
  if (harm <= 0 || gain <= 0) return std::nullopt;
  return scale == Scale::kLogit ? std::log(harm / gain) : harm / (harm + gain);
}

}  // namespace cutoffd
