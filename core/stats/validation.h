#pragma once

#include <optional>

#include "core/stats/cuts.h"
#include "core/stats/limits.h"

// A threshold always looks good on the data that chose it, so savings are measured on other data.
namespace cutoffd {

// The costs of some events that had no say in the recommendation.
struct HeldOut {
  double today = 0;
  double recommended = 0;

  [[nodiscard]] double Saving() const { return today - recommended; }
  [[nodiscard]] std::optional<double> SavingRatio() const { return Ratio(Saving(), today); }
};

// The tier must have costs.
[[nodiscard]] HeldOut Validate(const TierCuts& other_data, const Cut& recommended);

// Prices each fold at the threshold that the other folds recommend. Undefined if there is only one,
// or some of them recommend nothing.
[[nodiscard]] std::optional<HeldOut> CrossFit(const Evidence& evidence, const Tariff& tariff,
                                              size_t tier, const Limits& limits);

}  // namespace cutoffd
