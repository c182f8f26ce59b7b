#pragma once

#include <array>
#include <optional>

#include "core/stats/cuts.h"

namespace cutoffd {

// Every interval is of 95%.
inline constexpr double kIntervalZ = 1.959963984540054;
using Interval = std::array<double, 2>;

// How far chance may have moved a cut's figures. Uneven weights widen them, as the effective sample
// size says. Each is undefined where its figure is.
struct CutIntervals {
  std::optional<Interval> precision;
  std::optional<Interval> recall;
  std::optional<Interval> cost;
};

[[nodiscard]] CutIntervals DeployedIntervals(const TierCuts& cuts);

// Takes in one more independent cause of error, by which `value` might as well be `other`.
void Widen(std::optional<Interval>& interval, std::optional<double> value,
           std::optional<double> other, double highest);

}  // namespace cutoffd
