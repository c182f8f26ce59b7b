#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/decision/cuts.h"
#include "core/spec.h"

namespace cutoffd {

struct PointEvaluation {
  Cut deployed;
  std::optional<Cut> analytic;
  std::optional<Cut> empirical;
};

// The quality figures of one set of events with known outcomes.
struct Evaluation {
  double positives = 0;
  double negatives = 0;
  std::optional<double> roc_auc;
  std::optional<double> roc_auc_error_bound;
  std::optional<double> average_precision;
  std::vector<PointEvaluation> points;  // In the order of the spec.

  [[nodiscard]] std::optional<double> Prevalence() const {
    return Ratio(positives, positives + negatives);
  }
};

// `steps` descend by threshold. `unseen_from` is the score from which outcomes are hidden by
// blocking, if there is one: the data cannot speak for a threshold above it.
[[nodiscard]] Evaluation Evaluate(std::span<const JudgedStep> steps,
                                  std::span<const PointSpec> points, Scale scale,
                                  std::optional<double> unseen_from);

}  // namespace cutoffd
