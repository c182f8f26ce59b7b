#pragma once

#include <string>

#include "daemon/evaluate/assessment.h"

namespace cutoffd {

// What `evaluate` prints, for a person and with --json.
[[nodiscard]] std::string AssessmentText(const Assessment& assessment);
[[nodiscard]] std::string AssessmentJson(const Assessment& assessment);

}  // namespace cutoffd
