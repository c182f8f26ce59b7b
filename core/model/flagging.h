#pragma once

#include <span>

#include "core/model/attributes.h"
#include "core/model/spec.h"

namespace cutoffd {

// The points whose thresholds the score reaches. `attributes` must stand after the segment values.
// An event that carries no threshold must have been refused, unless the point has a default.
[[nodiscard]] TierSet FlaggingPoints(std::span<const PointSpec> points, double score,
                                     AttributeReader& attributes);

}  // namespace cutoffd
