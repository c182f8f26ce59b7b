#pragma once

#include "core/analysis/rows.h"
#include "core/forecast/forecaster.h"

namespace cutoffd {

// Fills in the report's quality figures. The events of `previous` are older and so have more of
// their labels, which are thinned to what they would be at the ages of the events of `own`.
void CompareAtEqualAge(const MonitorSpec& spec, const Forecaster& forecaster, SegmentId own,
                       SegmentId previous, VersionReport& report);

}  // namespace cutoffd
