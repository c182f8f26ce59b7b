#include "daemon/files/date_spelling.h"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/base/error.h"

namespace cutoffd {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsEightDigitDate(std::string_view cell) {
  return cell.size() == 8 && std::ranges::all_of(cell, IsDigit) && cell >= "1970" &&
         cell < "2100" && cell.substr(4) >= "0101" && cell.substr(4, 2) <= "12" &&
         cell.substr(6) <= "31";
}

// A date that ends in its year, and what follows it.
struct YearLast {
  int first = 0;
  int second = 0;
  int year = 0;
  char separator = 0;
  std::string_view rest;
};

std::optional<YearLast> ReadYearLast(std::string_view cell) {
  YearLast date;
  const char* at = cell.data();
  for (int* part : {&date.first, &date.second, &date.year}) {
    const auto [end, error] = std::from_chars(at, cell.end(), *part);
    const bool is_year = part == &date.year;
    if (error != std::errc() ||
        (is_year ? end - at != 4 && end - at != 2 : end - at > 2 || end == cell.end()))
      return std::nullopt;
    if (!is_year) date.separator = *end;
    if (std::string_view("./-").find(date.separator) == std::string_view::npos) return std::nullopt;
    at = is_year ? end : end + 1;
  }
  date.rest = {at, cell.end()};
  return date;
}

// Of a date with a month's name, a time with AM or PM, or one-digit parts. Empty if it is none.
std::string Iso(const std::string& text) {
  for (const char* date :
       {"%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%b %d %Y"}) {
    for (const char* clock : {"", " %H:%M:%E*S", " %H:%M", " %I:%M:%S %p", " %I:%M %p"}) {
      absl::Time time;
      if (!absl::ParseTime(std::string(date) + clock, text, &time, nullptr) ||
          time < absl::UnixEpoch())
        continue;
      return absl::FormatTime("%Y-%m-%dT%H:%M:%E*S", time, absl::UTCTimeZone());
    }
  }
  return "";
}

}  // namespace

void DateSpelling::Learn(std::string_view cell) {
  if (!cell.empty() && IsDigit(cell[0]) && !IsEightDigitDate(cell)) only_eight_digits = false;
  const std::optional<YearLast> date = ReadYearLast(cell);
  if (!date) return;
  year_last = true;
  day_first |= date->first > 12 || date->separator == '.';
  month_first |= date->second > 12;
}

std::string_view DateSpelling::Plain(std::string_view cell, std::string& room) const {
  if (only_eight_digits && IsEightDigitDate(cell))
    return room = fmt::format("{}-{}-{}", cell.substr(0, 4), cell.substr(4, 2), cell.substr(6));
  const bool is_number = cell.size() < 5 || std::ranges::all_of(cell.substr(0, 5), IsDigit);
  const bool is_iso = cell.size() >= 10 && cell[4] == '-' && cell[7] == '-' && IsDigit(cell[9]) &&
                      !cell.ends_with('M') && (cell.size() < 13 || cell[12] != ':');
  if (is_number || is_iso) return cell;

  room = cell;
  if (const std::optional<YearLast> date = ReadYearLast(cell)) {
    if (date->year < 100 && date->separator == '-')
      throw UsageError(
          "the file does not show whether the year comes first or last; save dates as YYYY-MM-DD");
    if (day_first == month_first && date->first != date->second)
      throw UsageError(
          "the file does not show whether the day or the month comes first; save dates as "
          "YYYY-MM-DD");
    const auto [day, month] =
        day_first ? std::pair(date->first, date->second) : std::pair(date->second, date->first);
    room = fmt::format("{}-{:02}-{:02}{}", date->year + (date->year < 100 ? 2000 : 0), month, day,
                       date->rest);
  }
  if (std::string iso = Iso(room); !iso.empty()) room = std::move(iso);
  return room;
}

}  // namespace cutoffd
