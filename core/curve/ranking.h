#pragma once

#include <optional>

#include "core/curve/sweep.h"

// Figures that depend only on how the scores order the events.
namespace cutoffd {

// Area under the ROC curve; pairs that share a step count as ties.
// Undefined unless both classes are present.
[[nodiscard]] std::optional<double> RocAuc(const Sweep& sweep);

// The most that RocAuc would change if the scores within each step were told apart.
[[nodiscard]] std::optional<double> RocAucErrorBound(const Sweep& sweep);

// The precision at each step, weighted by the recall it adds. Undefined without positives.
[[nodiscard]] std::optional<double> AveragePrecision(const Sweep& sweep);

}  // namespace cutoffd
