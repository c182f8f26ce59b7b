#pragma once

#include <span>
#include <string>

#include "core/report/report.h"

namespace cutoffd {

class JsonWriter;

// The document of /api/v1/report and `replay --json`. See docs/report.md.
[[nodiscard]] std::string ReportJson(std::span<const MonitorReport> monitors);

// These write members of the object that is open. The summary is all of a monitor but its rows.
void WriteMonitorSummary(JsonWriter& json, const MonitorReport& monitor);
void WriteQuality(JsonWriter& json, const QualityRow& row, std::span<const PointSpec> points);

}  // namespace cutoffd
