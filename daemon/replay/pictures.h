#pragma once

#include <map>
#include <string>

#include "daemon/engine/intake.h"

namespace cutoffd {

// The web page with the report in it, in under 2 MB: the largest segments come first, and what does
// not fit is left out.
[[nodiscard]] std::string ReportPage(Intake& intake, MonitorReport report);

// The plots of the row that the text's advice is from.
[[nodiscard]] std::map<std::string, std::string> ReportSvgs(Intake& intake,
                                                            const MonitorReport& report);

}  // namespace cutoffd
