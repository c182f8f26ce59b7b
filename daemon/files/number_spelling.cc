#include "daemon/files/number_spelling.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/number.h"

namespace cutoffd {
namespace {

// Without a currency, or the spaces and apostrophes that group digits.
std::string Bare(std::string_view cell) {
  return absl::StrReplaceAll(std::string(cell), {{"$", ""},
                                                 {"€", ""},
                                                 {"£", ""},
                                                 {"¥", ""},
                                                 {" ", ""},
                                                 {"\u00a0", ""},
                                                 {"\u202f", ""},
                                                 {"'", ""},
                                                 {"\u2212", "-"}});
}

// The decimal mark that a number can only have; 0 if it has none, and '?' for one such as "1,234".
char DecimalMark(std::string_view number) {
  const size_t last = number.find_last_of(".,");
  if (last == std::string_view::npos) return 0;
  const char mark = number[last];
  const size_t first = number.find_first_of(".,");
  if (first != last) return number[first] != mark ? mark : mark == '.' ? ',' : '.';
  const size_t start = number.find_first_not_of("+-");
  const bool grouped = number.size() - last == 4 && last - start >= 1 && last - start <= 3 &&
                       number[start] != '0' &&
                       std::ranges::all_of(number.substr(last + 1), absl::ascii_isdigit);
  return grouped ? '?' : mark;
}

// Whether each group mark has three digits after it, and comes before the decimal mark.
bool IsWellGrouped(std::string_view number, char group) {
  const size_t decimal = number.find(group == ',' ? '.' : ',');
  for (size_t at = number.find(group); at != std::string_view::npos;
       at = number.find(group, at + 1)) {
    if (at > decimal ||
        std::min(number.find_first_not_of("0123456789", at + 1), number.size()) != at + 4)
      return false;
  }
  return true;
}

}  // namespace

void NumberSpelling::Learn(std::string_view cell) {
  const std::string number = Bare(cell);
  if (number.find_first_not_of("0123456789.,+-eE%") != std::string::npos) return;
  decimal_point |= DecimalMark(number) == '.';
  decimal_comma |= DecimalMark(number) == ',';
}

std::string_view NumberSpelling::Plain(std::string_view cell, std::string& room) const {
  const auto plain = [](char c) {
    return (c >= '0' && c <= '9') || c == '.' || c == 'e' || c == '-';
  };
  if (!decimal_comma && std::ranges::all_of(cell, plain)) return cell;

  room = Bare(cell);
  const bool percent = room.ends_with('%');
  if (percent) room.pop_back();
  char mark = DecimalMark(room);
  if (mark == '?' && decimal_point == decimal_comma) {
    throw UsageError(
        "the file does not show whether that is a decimal mark or groups thousands; save numbers "
        "with no separator of thousands");
  }
  if (mark == '?') mark = decimal_comma ? ',' : '.';
  const char group = mark == ',' ? '.' : ',';
  if (!IsWellGrouped(room, group)) return cell;
  std::erase(room, group);
  std::ranges::replace(room, ',', '.');
  if (percent) room += "e-2";
  return ParseNumber(room) ? room : cell;
}

std::optional<double> NumberIn(std::string_view cell) {
  const bool comma = cell.find(',') != std::string_view::npos;
  std::string room;
  return ParseNumber(NumberSpelling{!comma, comma}.Plain(cell, room));
}

}  // namespace cutoffd
