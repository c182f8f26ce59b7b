#pragma once

#include "core/report.h"
#include "core/spec.h"
#include "core/window/history.h"

// From a window's cells to its figures. Each row must already have its span.
namespace cutoffd {

void FillTraffic(TrafficRow& row, const MonitorSpec& spec, const History& history,
                 SegmentId segment);

void FillQuality(QualityRow& row, const MonitorSpec& spec, const History& history,
                 SegmentId segment);

}  // namespace cutoffd
