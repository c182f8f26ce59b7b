#include "daemon/files/spelling.h"

#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "config/error.h"
#include "config/number.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

constexpr size_t kEarlyBytes = 8 << 20;
constexpr size_t kEarlyRows = 5000;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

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
                       std::ranges::all_of(number.substr(last + 1), IsDigit);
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
  if (date.year < 100) date.year += 2000;
  date.rest = {at, cell.end()};
  return date;
}

// Of a date with a month's name, a time with AM or PM, or one-digit parts. Empty if it is none.
std::string Iso(const std::string& text) {
  for (const char* date :
       {"%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"}) {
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

Respeller::Respeller(std::string file, const FieldTable& fields, const RecordVisitor& visit)
    : file_(std::move(file)), visit_(&visit) {
  for (FieldTable::Slot slot = 0; const FieldTable::Field& field : fields.Fields()) {
    if (field.kind != FieldTable::Kind::kText)
      columns_.push_back({slot, field.path.text, field.kind == FieldTable::Kind::kTime});
    ++slot;
  }
}

void Respeller::Take(const FileRecord& read) {
  if (learned_) return Pass(read);
  Early& early = early_.emplace_back(Early{.line = read.line, .fault = read.fault});
  if (!read.fault) early.values.assign(read.record->values.begin(), read.record->values.end());
  for (const std::string& value : early.values) early_bytes_ += value.size() + sizeof(std::string);
  for (Column& column : read.fault ? std::span<Column>() : columns_) {
    const std::string& cell = early.values[column.slot];
    if (!column.is_time) {
      const char mark = DecimalMark(Bare(cell));
      column.decimal_point |= mark == '.';
      column.decimal_comma |= mark == ',';
    } else if (const std::optional<YearLast> date = ReadYearLast(cell)) {
      column.day_first |= date->first > 12 || date->separator == '.';
      column.month_first |= date->second > 12;
    }
  }
  // Dates in order may take many rows to pass the twelfth of a month.
  const auto undecided = [&](const Column& c) {
    return c.is_time && !c.day_first && !c.month_first && !read.fault &&
           ReadYearLast(early.values[c.slot]);
  };
  if (early_bytes_ > 16 * kEarlyBytes ||
      ((early_.size() >= kEarlyRows || early_bytes_ > kEarlyBytes) &&
       std::ranges::none_of(columns_, undecided)))
    Finish();
}

void Respeller::Finish() {
  if (std::exchange(learned_, true)) return;
  // A column that shows nothing itself follows the others.
  const std::vector<Column> shown = columns_;
  for (Column& column : columns_) {
    if (column.decimal_point || column.decimal_comma || column.day_first || column.month_first)
      continue;
    for (const auto habit : {&Column::decimal_point, &Column::decimal_comma, &Column::day_first,
                             &Column::month_first}) {
      column.*habit = std::ranges::any_of(shown, habit);
    }
  }
  for (; !early_.empty(); early_.pop_front()) {
    const Record record{{early_.front().values.begin(), early_.front().values.end()}};
    Pass({early_.front().line, &record, early_.front().fault});
  }
}

void Respeller::Pass(const FileRecord& read) {
  const Record* record = read.record;
  for (Column& column : read.fault ? std::span<Column>() : columns_) {
    const std::string_view cell = read.record->values[column.slot];
    const std::string_view plain =
        column.is_time ? Date(column, cell, read.line) : Number(column, cell, read.line);
    if (plain.data() == cell.data()) [[likely]]
      continue;
    if (std::exchange(record, &respelled_) != &respelled_) respelled_ = *read.record;
    respelled_.values[column.slot] = plain;
  }
  (*visit_)({read.line, record, read.fault});
}

std::string_view Respeller::Number(Column& column, std::string_view cell, int64_t line) const {
  if (!column.decimal_comma && std::ranges::all_of(cell, [](char c) {
        return IsDigit(c) || c == '.' || c == 'e' || c == '-';
      }))
    return cell;
  std::string& text = column.text = Bare(cell);
  const bool percent = text.ends_with('%');
  if (percent) text.pop_back();
  char mark = DecimalMark(text);
  if (mark == '?' && column.decimal_point == column.decimal_comma) {
    throw UsageError(
        fmt::format("{}:{}: `{}` is '{}', and the file does not show whether that is a decimal "
                    "mark or groups thousands; save numbers with no separator of thousands",
                    file_, line, column.name, Printable(cell)));
  }
  if (mark == '?') mark = column.decimal_comma ? ',' : '.';
  const char group = mark == ',' ? '.' : ',';
  if (!IsWellGrouped(text, group)) return cell;
  std::erase(text, group);
  std::ranges::replace(text, ',', '.');
  if (percent) text += "e-2";
  return ParseNumber(text) ? text : cell;
}

std::string_view Respeller::Date(Column& column, std::string_view cell, int64_t line) const {
  const bool is_number = cell.size() < 5 || std::ranges::all_of(cell.substr(0, 5), IsDigit);
  const bool is_iso = cell.size() >= 10 && cell[4] == '-' && cell[7] == '-' && IsDigit(cell[9]) &&
                      !cell.ends_with('M') && (cell.size() < 13 || cell[12] != ':');
  if (is_number || is_iso) return cell;
  column.text = cell;
  if (const std::optional<YearLast> date = ReadYearLast(cell)) {
    if (column.day_first == column.month_first && date->first != date->second) {
      throw UsageError(
          fmt::format("{}:{}: `{}` is '{}', and the file does not show whether the day or the "
                      "month comes first; save dates as YYYY-MM-DD",
                      file_, line, column.name, Printable(cell)));
    }
    const auto [day, month] = column.day_first ? std::pair(date->first, date->second)
                                               : std::pair(date->second, date->first);
    column.text = fmt::format("{}-{:02}-{:02}{}", date->year, month, day, date->rest);
  }
  if (std::string iso = Iso(column.text); !iso.empty()) column.text = std::move(iso);
  return column.text;
}

}  // namespace cutoffd
