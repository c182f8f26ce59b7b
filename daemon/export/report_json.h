#pragma once

#include <span>
#include <string>

#include "core/report.h"

namespace cutoffd {

// The document of /api/v1/report and `replay --json`. See docs/report.md.
[[nodiscard]] std::string ReportJson(std::span<const MonitorReport> monitors);

}  // namespace cutoffd
