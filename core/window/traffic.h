#pragma once

#include "core/report.h"
#include "core/spec.h"
#include "core/window/history.h"

namespace cutoffd {

[[nodiscard]] TrafficRow TrafficOf(const MonitorSpec& spec, const History& history,
                                   const SegmentName& segment, const WindowSpec& window);

}  // namespace cutoffd
