#pragma once

#include <optional>

#include "core/stats/sweep.h"

// Figures that depend only on how the scores order the events.
namespace cutoffd {

// Area under the ROC curve; pairs that share a step count as ties.
// Undefined unless both classes are present.
[[nodiscard]] std::optional<double> RocAuc(const Sweep& sweep);

// The most that RocAuc would change if the scores within each step were told apart.
[[nodiscard]] std::optional<double> RocAucErrorBound(const Sweep& sweep);

// DeLong's. Each event counts by its weight squared, so uneven weights widen it as the effective
// sample size says. Undefined unless each class has more than one event.
[[nodiscard]] std::optional<double> RocAucVariance(const Sweep& sweep);

// The area up to a false-positive rate of `max_fpr`, scaled so that chance is 0.5 and perfect is 1.
[[nodiscard]] std::optional<double> PartialAuc(const Sweep& sweep, double max_fpr);

// The precision at each step, weighted by the recall it adds. Undefined without positives.
[[nodiscard]] std::optional<double> AveragePrecision(const Sweep& sweep);

}  // namespace cutoffd
