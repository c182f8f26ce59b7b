#pragma once

#include <string>

#include "core/report/report.h"

namespace cutoffd {

// The report's main figures as tables, for a terminal.
[[nodiscard]] std::string ReportText(const MonitorReport& monitor);

}  // namespace cutoffd
