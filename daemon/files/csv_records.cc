#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "daemon/decode/reader.h"
#include "daemon/files/csv_parser.h"
#include "daemon/files/number_spelling.h"
#include "daemon/files/record_file.h"
#include "daemon/files/spelling.h"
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
  if (cells.size() != header.names.size()) return false;
  // This runs for every row, and a first byte nearly always settles it.
  const auto starts_alike = [last = cells.back()](std::string_view name) {
    return last.empty() ? name.empty() : name.starts_with(last.front());
  };
  return std::ranges::any_of(header.names, starts_alike) &&
         std::is_permutation(cells.begin(), cells.end(), header.names.begin());
}

std::span<const std::string_view> WithoutTrailingBlanks(std::span<const std::string_view> cells,
                                                        const Header& header) {
  while (cells.size() > header.names.size() && cells.back().empty())
    cells = cells.first(cells.size() - 1);
  return cells;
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

// Whether the cells fit the header, with numbers and times where those are read.
bool LooksLikeRecord(std::span<const std::string_view> cells, const Header& header,
                     const FieldTable& fields) {
  cells = WithoutTrailingBlanks(cells, header);
  if (cells.size() != header.names.size()) return false;
  for (FieldTable::Slot slot = 0; slot < header.columns.size(); ++slot) {
    if (header.columns[slot].empty()) continue;
    const std::string_view cell = cells[header.columns[slot][0]];
    const FieldTable::Kind kind = fields.Fields()[slot].kind;
    if (IsNoValue(cell)) continue;
    if (kind == FieldTable::Kind::kNumber && !NumberIn(cell)) return false;
    if (kind == FieldTable::Kind::kTime && std::ranges::none_of(cell, absl::ascii_isdigit))
      return false;
  }
  return true;
}

// Two stray quotes, as in `"Big sale` and `TV 55"`, make one valid cell of all the rows between
// them. What gives that away is that its lines are records when read one by one.
void CheckNoRowIsSwallowed(const InputFile& file, const CsvParser::Row& row, const Header& header,
                           const FieldTable& fields) {
  // A sample of a file loses nothing that counts, and has no known fields to judge by.
  if (std::ranges::count(fields.Fields(), FieldTable::Need::kRequired, &FieldTable::Field::need) ==
      0)
    return;
  int rows = 0;
  CsvParser lines(
      header.separator,
      [&](const CsvParser::Row& line) {
        const bool is_header = row.line == header.line && line.line == 1;
        if (is_header || LooksLikeRecord(line.cells, header, fields)) ++rows;
      },
      CsvParser::OpenQuote::kIsText);
  std::ignore = lines.Feed(row.text) && lines.Finish();
  if (rows < 2) return;
  throw std::runtime_error(
      fmt::format("{}:{}: a quote opens here and takes in the rows up to line {}; if it is only "
                  "text, double it and put its cell in quotes",
                  file.Name(), row.line, row.line + lines.Line() - 2));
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
    if (row.spans_lines && row.line >= header.line)
      CheckNoRowIsSwallowed(file, row, header, fields);
    if (row.line <= header.line) return;
    if (Repeats(header, row.cells)) {
      header = HeaderOf(header.separator, row, fields);
      return;
    }
    const std::span<const std::string_view> cells = WithoutTrailingBlanks(row.cells, header);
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
