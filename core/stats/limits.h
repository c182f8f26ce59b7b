#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/stats/cuts.h"

// What the business asks of a threshold.
namespace cutoffd {

enum class Limit : uint8_t { kMinRecall, kMinPrecision, kMaxFpr, kMaxFlaggedPerDay };

inline constexpr std::array kLimits = {Limit::kMinRecall, Limit::kMinPrecision, Limit::kMaxFpr,
                                       Limit::kMaxFlaggedPerDay};

[[nodiscard]] std::string_view Name(Limit limit);

// A value for some of the limits.
class Limits {
 public:
  std::optional<double>& operator[](Limit limit) { return values_.at(static_cast<size_t>(limit)); }
  const std::optional<double>& operator[](Limit limit) const {
    return values_.at(static_cast<size_t>(limit));
  }
  [[nodiscard]] bool Empty() const { return *this == Limits(); }
  bool operator==(const Limits&) const = default;

  // The largest share of a limit by which the cut misses it: 0 if it meets them all.
  // An undefined recall or precision misses wholly.
  [[nodiscard]] double Shortfall(const Cut& cut) const;
  [[nodiscard]] bool MetBy(const Cut& cut) const { return Shortfall(cut) == 0; }

 private:
  std::array<std::optional<double>, kLimits.size()> values_;
};

// How near the curve gets to limits that no cut meets.
struct Miss {
  Cut nearest;  // The cut of least shortfall.
  Limits best;  // For each limit, the best value among the cuts that meet the others.
};

[[nodiscard]] std::optional<Miss> FindMiss(const TierCuts& cuts, const Limits& limits);

}  // namespace cutoffd
