#pragma once

#include <span>
#include <string>

#include "core/report.h"
#include "core/what_if.h"

namespace cutoffd {

// The document of /api/v1/report and `replay --json`. See docs/report.md.
[[nodiscard]] std::string ReportJson(std::span<const MonitorReport> monitors);

// The document of /api/v1/curve.
[[nodiscard]] std::string AnswerJson(const Inquiry& inquiry, const Answer& answer);

}  // namespace cutoffd
