#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "core/base/time.h"

namespace cutoffd {

// Spells one binary value as JSON would. Each text lasts until the next.
class ValueText {
 public:
  // A float has its shortest spelling, so that 0.05 in 32 bits is still 0.05. NaN is no value.
  template <typename Number>
  std::string_view Of(Number number) {
    if (number != number) return {};  // NOLINT(misc-redundant-expression)
    return {room_.data(), std::to_chars(room_.begin(), room_.end(), number).ptr};
  }
  // Of a big-endian integer in two's complement, over 10 to the power of `scale`.
  std::string_view Decimal(std::string_view bytes, int64_t scale);
  std::string_view Uuid(std::string_view bytes);
  // In ISO 8601 with no offset, so that the monitor's time zone applies.
  std::string_view LocalTime(int64_t count, Duration unit);

 private:
  std::array<char, 96> room_{};
};

}  // namespace cutoffd
