#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/stats/cuts.h"
#include "core/stats/limits.h"

// The rules that choose a threshold. docs/thresholds.md says what each assumes.
namespace cutoffd {

enum class Rule : uint8_t {
  kAnalytic,
  kEmpirical,
  kCalibrated,
  kYouden,
  kConstrained,
  kRecommended
};

inline constexpr std::array kRules = {Rule::kAnalytic, Rule::kEmpirical,   Rule::kCalibrated,
                                      Rule::kYouden,   Rule::kConstrained, Rule::kRecommended};

[[nodiscard]] std::string_view Name(Rule rule);

// None is "flag nothing".
struct ThresholdRange {
  std::optional<double> lowest;
  std::optional<double> highest;
};

struct Recommendation {
  std::optional<Cut> cut;
  std::string_view withheld;  // If there is no cut, a sentence that says why.
};

struct Advice {
  std::array<std::optional<Cut>, kRules.size()> cuts;
  std::string_view withheld;
  // The lowest and highest cut that meet the limits and cost within 1% of the least, widened to
  // hold the recommended one. The cheapest cut is lucky, so that may cost a little more.
  std::optional<ThresholdRange> near_optimal;
  std::optional<Miss> miss;

  [[nodiscard]] const std::optional<Cut>& By(Rule rule) const {
    return cuts.at(static_cast<size_t>(rule));
  }
};

// Applies every rule.
[[nodiscard]] Advice Advise(const TierCuts& cuts, const Limits& limits);

[[nodiscard]] Recommendation Recommend(const TierCuts& cuts, const Limits& limits);
// For a tier without costs: the `constrained` cut, withheld where a recommendation would be.
[[nodiscard]] Recommendation FewestErrors(const TierCuts& cuts, const Limits& limits);

}  // namespace cutoffd
