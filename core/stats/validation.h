#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/stats/cuts.h"
#include "core/stats/limits.h"

// A threshold always looks good on the data that chose it, so savings are measured on other data.
namespace cutoffd {

// The costs of some events that had no say in the recommendation.
struct HeldOut {
  enum class On : uint8_t { kTestFile, kRandomFolds, kLaterDays, kPreviousVersion };

  double today = 0;
  double recommended = 0;
  On on = On::kTestFile;

  [[nodiscard]] double Saving() const { return today - recommended; }
  [[nodiscard]] std::optional<double> SavingRatio() const { return Ratio(Saving(), today); }
  // To as many events as cost this much today.
  void ScaleTo(double cost_today) {
    const double factor = Ratio(cost_today, today).value_or(1);
    today *= factor;
    recommended *= factor;
  }
};

[[nodiscard]] constexpr std::string_view Name(HeldOut::On on) {
  constexpr std::array<std::string_view, 4> kNames = {"test_file", "random_folds", "later_days",
                                                      "previous_version"};
  return kNames.at(static_cast<size_t>(on));
}

// The tier must have costs.
[[nodiscard]] HeldOut Validate(const TierCuts& other_data, const Cut& recommended);

// Prices later days at the threshold that earlier ones recommend. Undefined if they recommend
// nothing, or the later ones have too few labels to price it.
[[nodiscard]] std::optional<HeldOut> ValidateLater(const TierCuts& earlier, const TierCuts& later,
                                                   const Limits& limits);

// Prices each fold at the threshold that the other folds recommend. Undefined if there is only one,
// or some of them recommend nothing.
[[nodiscard]] std::optional<HeldOut> CrossFit(const Evidence& evidence, const Tariff& tariff,
                                              size_t tier, const Limits& limits);

}  // namespace cutoffd
