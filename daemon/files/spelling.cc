#include "daemon/files/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

using Kind = FieldTable::Kind;

constexpr size_t kSampleBytes = 8 << 20;
constexpr size_t kSampleRows = 5000;

// As in "4.00001E+15", which is all that a spreadsheet saves of a long number.
bool IsRounded(std::string_view cell) {
  return cell.size() >= 5 && cell.size() <= 11 && cell.substr(cell.size() - 4, 2) == "E+" &&
         cell.find_first_not_of("0123456789.,E+") == std::string_view::npos;
}

// pandas writes whole numbers as "123.0" in a column that has a gap.
std::string_view WithoutFraction(std::string_view id) {
  const bool whole =
      id.size() > 2 && id.ends_with(".0") && id.find_first_not_of("0123456789") == id.size() - 2;
  return whole ? id.substr(0, id.size() - 2) : id;
}

}  // namespace

bool IsNoValue(std::string_view cell) {
  constexpr std::array<std::string_view, 8> kBlanks = {"",    "nan",  "nat",  "na",
                                                       "n/a", "#n/a", "null", "\\n"};
  return (cell.empty() || cell[0] < '0' || cell[0] > '9') &&
         std::ranges::count(kBlanks, Comparable(cell)) > 0;
}

Respeller::Respeller(std::string file, bool is_csv, const FieldTable& fields,
                     const RecordVisitor& visit)
    : file_(std::move(file)), is_csv_(is_csv), visit_(&visit) {
  for (FieldTable::Slot slot = 0; const FieldTable::Field& field : fields.Fields()) {
    if (field.kind != Kind::kText && (is_csv || field.kind != Kind::kId))
      columns_.push_back({slot, field.path.text, field.kind});
    ++slot;
  }
}

void Respeller::Take(const FileRecord& read) {
  if (learned_) return Pass(read);
  HeldRow& held = held_.emplace_back(HeldRow{.line = read.line, .fault = read.fault});
  if (!read.fault) {
    held.values.reserve(read.record->values.size());
    for (const FieldValue& value : read.record->values) held.values.push_back(value.ToString());
  }
  held_bytes_ += sizeof(HeldRow);
  for (const std::string& value : held.values) held_bytes_ += value.size() + sizeof(std::string);
  for (Column& column : read.fault ? std::span<Column>() : columns_) {
    if (column.kind == Kind::kId) continue;
    const std::string& cell = held.values[column.slot];
    column.kind == Kind::kTime ? column.dates.Learn(cell) : column.numbers.Learn(cell);
  }
  // Dates in order may take many rows to pass the twelfth of a month.
  const bool in_doubt = std::ranges::any_of(columns_, &DateSpelling::IsInDoubt, &Column::dates);
  if (held_bytes_ > 16 * kSampleBytes ||
      (!in_doubt && (held_.size() >= kSampleRows || held_bytes_ > kSampleBytes)))
    Finish();
}

void Respeller::Finish() {
  if (std::exchange(learned_, true)) return;
  // A column that shows nothing itself follows the others.
  const std::vector<Column> shown = columns_;
  for (auto& [slot, name, kind, numbers, dates, text] : columns_) {
    if (numbers.decimal_point || numbers.decimal_comma || dates.day_first || dates.month_first)
      continue;
    for (const Column& other : shown) {
      numbers.decimal_point |= other.numbers.decimal_point;
      numbers.decimal_comma |= other.numbers.decimal_comma;
      dates.day_first |= other.dates.day_first;
      dates.month_first |= other.dates.month_first;
    }
  }
  for (; !held_.empty(); held_.pop_front()) {
    // CSV and JSON have no other types than these two.
    Record record;
    for (const std::string& text : held_.front().values)
      record.values.push_back(text == kNestedText ? FieldValue::Nested() : FieldValue(text));
    Pass({held_.front().line, &record, held_.front().fault});
  }
}

void Respeller::Pass(const FileRecord& read) {
  const Record* record = read.record;
  for (Column& column : read.fault ? std::span<Column>() : columns_) {
    const std::string_view* cell = read.record->values[column.slot].IfText();
    if (cell == nullptr || cell->empty()) continue;
    const std::string_view plain = Plain(column, *cell, read.line);
    if (plain.data() == cell->data() && plain.size() == cell->size()) [[likely]]
      continue;
    if (std::exchange(record, &respelled_) != &respelled_) respelled_ = *read.record;
    respelled_.values[column.slot].SetText(plain);
  }
  (*visit_)({read.line, record, read.fault});
}

std::string_view Respeller::Plain(Column& column, std::string_view cell, int64_t line) const try {
  if (is_csv_ && (column.kind == Kind::kId || column.kind == Kind::kTime) && IsRounded(cell))
    throw UsageError(
        "a spreadsheet has dropped most of its digits; export the column again, as text");
  if (column.kind == Kind::kId) return WithoutFraction(cell);
  if (IsNoValue(cell)) return {};
  return column.kind == Kind::kTime ? column.dates.Plain(cell, column.text)
                                    : column.numbers.Plain(cell, column.text);
} catch (const UsageError& cause) {
  throw UsageError(fmt::format("{}:{}: `{}` is '{}', and {}", file_, line, column.name,
                               Printable(cell), cause.what()));
}

}  // namespace cutoffd
