#pragma once

#include <string>

#include "core/base/time.h"

namespace cutoffd {

// For summaries, as in "2.31%" and "15 minutes".
[[nodiscard]] std::string SharePhrase(double share);
[[nodiscard]] std::string DurationPhrase(Duration duration);

}  // namespace cutoffd
