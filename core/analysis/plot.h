#pragma once

#include <span>
#include <vector>

#include "core/analysis/evaluation.h"

namespace cutoffd {

// Each class's weight between round scores.
struct ScoreHistogram {
  bool logarithmic = false;
  std::vector<double> edges;  // Ascending. The outer bands hold what lies beyond them too.
  std::vector<double> positives;
  std::vector<double> negatives;
};

// What it takes to draw one tier's curves, and to price them at other costs.
struct Plot {
  std::vector<Cut> curve;
  std::optional<double> cost_of_flagging_nothing;
  // What one more unit of each would add to each cut's cost, and last to that of flagging nothing:
  // of the tier's fixed false-positive cost, and of the fixed and the per-amount cost of a miss.
  std::vector<double> per_false_positive;
  std::vector<double> per_false_negative;
  std::vector<double> per_missed_amount;
  ScoreHistogram histogram;
};

// With a `resolution`, the curve has at most about four times that many cuts, which look the same
// as all of them, and those at the thresholds of `figures`.
[[nodiscard]] Plot PlotOf(const Evidence& evidence, std::span<const PointSpec> points, size_t tier,
                          const Evaluation& figures, size_t resolution = 0);

}  // namespace cutoffd
