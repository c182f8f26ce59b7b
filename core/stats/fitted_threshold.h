#pragma once

#include <optional>

#include "core/stats/cuts.h"

// Thresholds from a fitted probability. The cheapest cut depends on the few events right beside it;
// a fit draws on many more. Each of these needs both classes, and gives none for "flag nothing".
namespace cutoffd {

// Where Platt's fit crosses the tier's break-even probability. No cut, if the tier has none or the
// fit does not rise with the score.
[[nodiscard]] std::optional<Cut> CalibratedCut(const TierCuts& cuts, const Sweep& sweep);

// Our best estimate of where a tier starts to pay against the one below, from a parabola fitted to
// the log-odds around it. It gives way to the cheapest cut where the data clearly contradict the
// fit.
[[nodiscard]] std::optional<double> EstimateThreshold(const Sweep& sweep, Scale scale,
                                                      const Stakes& stakes);

}  // namespace cutoffd
