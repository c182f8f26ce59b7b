#pragma once

#include "core/forecast/delay_curve.h"
#include "core/model/spec.h"

// The chain ladder knows nothing of ages that no event has reached. This supplies the rest of the
// curve, which actuaries call the tail factor.
namespace cutoffd {

// The configured `delay_curve`: straight between its points, and fading after the last.
[[nodiscard]] ByDelay PriorShares(const MonitorSpec& spec, size_t buckets);

// One source's shares, of which the first `seen` are known.
struct PartialCurve {
  ByDelay shares;
  ByDelay exposure;  // How many reports a share of 1 would have drawn in the bucket.
  size_t seen = 0;
};

// Fills in the ages not yet seen: by `prior`, unless that is empty or the source is clearly faster,
// and otherwise by how the reports have been thinning out. Gives the relative error of what it adds
// up to the final age.
double AddTail(PartialCurve& curve, const ByDelay& prior, const MonitorSpec& spec);

}  // namespace cutoffd
