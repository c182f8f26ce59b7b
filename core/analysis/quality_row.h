#pragma once

#include "core/analysis/rows.h"
#include "core/forecast/pending.h"
#include "core/series/excerpt.h"

namespace cutoffd {

// Fills in the coverage and figures of a row that has its segment and basis, and gives the evidence
// behind them. `pending` is null unless the span is one that can be estimated.
Evidence FillQuality(QualityRow& row, const Reading& reading, const Pending* pending,
                     std::span<const PointSpec> points, const EvaluationOptions& options);

}  // namespace cutoffd
