#pragma once

#include "core/analysis/rows.h"
#include "core/model/spec.h"
#include "core/series/history.h"

namespace cutoffd {

[[nodiscard]] TrafficRow TrafficOf(const MonitorSpec& spec, const History& history,
                                   const SegmentName& segment, const WindowSpec& window);

}  // namespace cutoffd
