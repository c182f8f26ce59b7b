#pragma once

#include <optional>

namespace cutoffd {

// Undefined when `whole` is zero.
[[nodiscard]] inline std::optional<double> Ratio(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

}  // namespace cutoffd
