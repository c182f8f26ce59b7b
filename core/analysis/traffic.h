#pragma once

#include "core/model/spec.h"
#include "core/report/report.h"
#include "core/series/history.h"

namespace cutoffd {

[[nodiscard]] TrafficRow TrafficOf(const MonitorSpec& spec, const History& history,
                                   const SegmentName& segment, const WindowSpec& window);

}  // namespace cutoffd
