#pragma once

#include <optional>

#include "core/model/limits.h"
#include "core/stats/cuts.h"

// Whether cuts meet the limits.
namespace cutoffd {

// The largest share of a limit by which the cut misses it: 0 if it meets them all.
// An undefined recall or precision misses wholly.
[[nodiscard]] double Shortfall(const Limits& limits, const Cut& cut);
[[nodiscard]] inline bool AreMet(const Limits& limits, const Cut& cut) {
  return Shortfall(limits, cut) == 0;
}

// The cut's figure that the limit bounds.
[[nodiscard]] double LimitedFigure(const Cut& cut, Limit limit);
// Those of the limits that the cut does not meet, and the first of them.
[[nodiscard]] Limits Missed(const Limits& limits, const Cut& cut);
[[nodiscard]] std::optional<Limit> FirstMissed(const Limits& limits, const Cut& cut);

// How near the curve gets to limits that no cut meets.
struct Miss {
  Cut nearest;  // The cut of least shortfall.
  Limits best;  // For each limit, the best value among the cuts that meet the others.
};

[[nodiscard]] std::optional<Miss> FindMiss(const TierCuts& cuts, const Limits& limits);

}  // namespace cutoffd
