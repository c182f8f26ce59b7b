#include "core/stats/validation.h"

#include "core/stats/rules.h"

namespace cutoffd {

HeldOut Validate(const TierCuts& other_data, const Cut& recommended) {
  return {other_data.Today().cost.value(), other_data.At(recommended.threshold).cost.value()};
}

std::optional<HeldOut> ValidateLater(const TierCuts& earlier, const TierCuts& later,
                                     const Limits& limits) {
  if (!later.ToSweep().IsEnough()) return std::nullopt;
  const std::optional<Cut> cut = Recommend(earlier, limits).cut;
  if (!cut) return std::nullopt;
  HeldOut held_out = Validate(later, *cut);
  held_out.on = HeldOut::On::kLaterDays;
  return held_out;
}

std::optional<HeldOut> CrossFit(const Evidence& evidence, const Tariff& tariff, size_t tier,
                                const Limits& limits) {
  HeldOut total{.on = HeldOut::On::kRandomFolds};
  for (unsigned fold = 0; fold < evidence.folds; ++fold) {
    const FoldSet own = 1U << fold;
    const std::optional<Cut> cut = Recommend(TierCuts(evidence, tariff, tier, ~own), limits).cut;
    if (!cut) return std::nullopt;
    const HeldOut part = Validate(TierCuts(evidence, tariff, tier, own), *cut);
    total.today += part.today;
    total.recommended += part.recommended;
  }
  return total;
}

}  // namespace cutoffd
