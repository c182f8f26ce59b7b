#pragma once

#include <vector>

#include "core/analysis/rows.h"
#include "core/forecast/forecaster.h"
#include "core/model/spec.h"
#include "core/series/history.h"

namespace cutoffd {

// Sets each model version whose events are still kept beside the one before it, oldest first.
// A retrained model scores differently, so a threshold that stays put flags another share.
[[nodiscard]] std::vector<VersionReport> CompareVersions(const MonitorSpec& spec,
                                                         const History& history,
                                                         const Forecaster& forecaster);

}  // namespace cutoffd
