#pragma once

#include <optional>
#include <string_view>

#include "core/base/time.h"

namespace cutoffd {

// A finite decimal number, and nothing else.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);
// The same for inner loops. GCC returns an optional through memory, and reading it back stalls.
[[nodiscard]] double ParseNumberOrNan(std::string_view text);

// As in "90s", "1h30m" or "60d". The units are ms, s, m, h, d, w and y (365 days).
[[nodiscard]] std::optional<Duration> ParseDuration(std::string_view text);

}  // namespace cutoffd
