#pragma once

#include <string>
#include <string_view>

namespace cutoffd {

// How a column writes its times, as far as its cells have shown.
struct DateSpelling {
  bool day_first = false;
  bool month_first = false;
  bool year_last = false;
  bool only_eight_digits = true;  // As in 20261231, which might otherwise be a Unix time.

  void Learn(std::string_view cell);
  [[nodiscard]] bool IsInDoubt() const { return year_last && !day_first && !month_first; }
  // "31/12/2026" as "2026-12-31", in `room`. A cell that needs no change comes back as it is.
  // Throws a UsageError, with only the cause, if it may mean two things.
  [[nodiscard]] std::string_view Plain(std::string_view cell, std::string& room) const;
};

}  // namespace cutoffd
