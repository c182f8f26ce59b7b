#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "daemon/decode/reader.h"
#include "daemon/files/csv_parser.h"
#include "daemon/files/record_file.h"
#include "daemon/log.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

// A title and notes may stand above the header.
constexpr int kRowsSearchedForHeader = 20;

constexpr std::string_view kSeparators = ",;\t|";

struct Header {
  char separator = ',';
  int64_t line = 0;
  std::vector<std::string> names;
  std::vector<std::vector<size_t>> columns;  // For each field, those that have its name.

  [[nodiscard]] auto Merit() const {
    return std::pair(std::ranges::count_if(columns, [](const auto& c) { return !c.empty(); }),
                     names.size());
  }
};

std::string Folded(std::string_view name) {
  std::string folded = Comparable(name);
  std::ranges::replace(folded, ' ', '_');
  return folded;
}

std::vector<size_t> ColumnsNamed(const FieldPath& path, std::span<const std::string> names) {
  const std::string flat = path.place == FieldPath::Place::kBody
                               ? fmt::format("{}", fmt::join(path.steps, "."))
                               : path.text;
  std::vector<size_t> exact;
  std::vector<size_t> alike;
  for (size_t column = 0; column < names.size(); ++column) {
    if (names[column] == path.text || names[column] == flat) exact.push_back(column);
    if (Folded(names[column]) == Folded(flat)) alike.push_back(column);
  }
  return exact.empty() ? alike : exact;
}

Header HeaderOf(char separator, const CsvParser::Row& row, const FieldTable& fields) {
  Header header{separator, row.line, {row.cells.begin(), row.cells.end()}};
  for (const FieldTable::Field& field : fields.Fields())
    header.columns.push_back(ColumnsNamed(field.path, header.names));
  return header;
}

// Files that were joined end to end repeat their header, perhaps in another order.
bool Repeats(const Header& header, std::span<const std::string_view> cells) {
  return cells.size() == header.names.size() &&
         std::ranges::count(header.names, cells.back()) > 0 &&
         std::is_permutation(cells.begin(), cells.end(), header.names.begin());
}

// The row, under the separator, that names the most fields.
Header FindHeader(std::string_view head, const FieldTable& fields) {
  Header best;
  for (const char separator : kSeparators) {
    int rows = 0;
    CsvParser parser(separator, [&](const CsvParser::Row& row) {
      if (++rows > kRowsSearchedForHeader) return;
      Header header = HeaderOf(separator, row, fields);
      const bool better = header.Merit().first > 0 || rows == 1;
      if (best.line == 0 || (better && header.Merit() > best.Merit())) best = std::move(header);
    });
    std::ignore = parser.Feed(head) && parser.Finish();
  }
  return best;
}

void CheckColumns(const InputFile& file, const Header& header, const FieldTable& fields) {
  if (header.line == 0) throw UsageError(fmt::format("{} has no header row", file.Name()));
  for (const FieldTable::Need need : {FieldTable::Need::kRequired, FieldTable::Need::kExpected}) {
    for (FieldTable::Slot slot = 0; slot < header.columns.size(); ++slot) {
      const FieldTable::Field& field = fields.Fields()[slot];
      if (header.columns[slot].size() > 1) {
        throw UsageError(fmt::format("{}:{}: more than one column is named '{}'", file.Name(),
                                     header.line, field.path.text));
      }
      if (field.need != need || !header.columns[slot].empty()) continue;
      const std::string message =
          fmt::format("{} has no column '{}'; its columns are {}", file.Name(), field.path.text,
                      Printable(fmt::format("{}", fmt::join(header.names, ", "))));
      if (need == FieldTable::Need::kRequired) throw UsageError(message);
      log::Warning("{}", message);
    }
  }
}

}  // namespace

std::vector<FieldPath> ListColumns(const InputFile& file) {
  // With no names to look for, the header is the first of the rows with the most words.
  std::vector<FieldPath> best;
  for (const char separator : kSeparators) {
    int rows = 0;
    CsvParser parser(separator, [&](const CsvParser::Row& row) {
      if (++rows > kRowsSearchedForHeader) return;
      std::vector<FieldPath> names;
      for (const std::string_view cell :
           row.cells.first(std::min(row.cells.size(), kMaxListedFields))) {
        const bool word = std::ranges::any_of(cell, absl::ascii_isalpha) &&
                          std::ranges::count(row.cells, cell) == 1;
        if (word)
          names.push_back(FieldPath::Parse(cell).value_or(FieldPath::Of({std::string(cell)})));
      }
      if (names.size() > best.size()) best = std::move(names);
    });
    std::ignore = parser.Feed(file.Head()) && parser.Finish();
  }
  return best;
}

void ReadCsv(InputFile& file, const FieldTable& fields, const RecordVisitor& visit) {
  Header header = FindHeader(file.Head(), fields);
  CheckColumns(file, header, fields);

  Record record{.values = std::vector<FieldValue>(header.columns.size())};
  CsvParser parser(header.separator, [&](const CsvParser::Row& row) {
    if (row.line <= header.line) return;
    if (Repeats(header, row.cells)) {
      header = HeaderOf(header.separator, row, fields);
      return;
    }
    std::span<const std::string_view> cells = row.cells;
    while (cells.size() > header.names.size() && cells.back().empty()) {
      cells = cells.first(cells.size() - 1);
    }
    if (row.too_large) return visit({row.line, &record, kTooLarge});
    if (cells.size() != header.names.size()) {
      return visit(
          {row.line, &record, Fault{.value = "it has more or fewer cells than the header"}});
    }
    for (FieldTable::Slot slot = 0; slot < header.columns.size(); ++slot) {
      if (!header.columns[slot].empty())
        record.values[slot].SetText(cells[header.columns[slot][0]]);
    }
    visit({row.line, &record, std::nullopt});
  });
  bool closed = true;
  for (std::string_view chunk; closed && !(chunk = file.Next()).empty();)
    closed = parser.Feed(chunk);
  if (!closed || !parser.Finish()) {
    throw std::runtime_error(
        fmt::format("{}:{}: a quote opens here and is never closed", file.Name(), parser.Line()));
  }
}

}  // namespace cutoffd
