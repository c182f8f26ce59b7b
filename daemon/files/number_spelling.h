#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cutoffd {

// How a column writes its numbers, as far as its cells have shown.
struct NumberSpelling {
  bool decimal_point = false;
  bool decimal_comma = false;

  void Learn(std::string_view cell);
  // "1.234,5" as "1234.5", in `room`. A cell that needs no change, or is no number, comes back as
  // it is. Throws a UsageError, with only the cause, if it may mean two things.
  [[nodiscard]] std::string_view Plain(std::string_view cell, std::string& room) const;
};

// Whatever its spelling. Where a mark may be a decimal one, it is taken for that.
[[nodiscard]] std::optional<double> NumberIn(std::string_view cell);

}  // namespace cutoffd
