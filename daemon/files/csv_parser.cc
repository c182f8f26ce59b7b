#include "daemon/files/csv_parser.h"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "daemon/decode/record.h"

namespace cutoffd {
namespace {

// A cell is held whole until it ends. One this large has swallowed the rest of the file.
constexpr size_t kRunawayCellBytes = 16 * kMaxRecordBytes;

}  // namespace

CsvParser::CsvParser(char separator, RowVisitor visit)
    : parser_(std::make_unique<csv_parser>()), separator_(separator), visit_(std::move(visit)) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), separator);
  csv_set_blk_size(parser_.get(), 64 << 10);
}

CsvParser::~CsvParser() { csv_free(parser_.get()); }

bool CsvParser::Feed(std::string_view text) {
  // libcsv takes a byte at a time. Most lines have no quote, and need only be split.
  size_t plain_until = 0;
  for (size_t at = 0; at < text.size();) {
    if (at >= plain_until) plain_until = std::min(text.find('"', at), text.size());
    const size_t end = std::min(text.find('\n', at), text.size());
    const bool whole = between_rows_ && end < plain_until && end - at <= kMaxRecordBytes;
    if ((!whole || !Split(text.substr(at, end - at))) && !Parse(text.substr(at, end + 1 - at)))
      return false;
    at = end + 1;
  }
  return true;
}

bool CsvParser::Parse(std::string_view line) {
  const bool ended = line.ends_with('\n');
  if (std::exchange(between_rows_, false) || !first_line_.empty()) first_line_ += line;
  const size_t parsed = csv_parse(parser_.get(), line.data(), line.size(), EndCell, EndRow, this);
  if (failure_) std::rethrow_exception(failure_);
  between_rows_ = between_rows_ && ended;

  // After a cell such as `"Best" Shop`, libcsv would take the rows up to the next quote for more of
  // it. But quotes that pair off leave none open, so they are only text.
  if (ended && !between_rows_ && !first_line_.empty() &&
      std::ranges::count(first_line_, '"') % 2 == 0 &&
      Split(std::string_view(first_line_).substr(0, first_line_.size() - 1))) {
    csv_fini(parser_.get(), nullptr, nullptr, nullptr);
    text_.clear();
    ends_.clear();
    between_rows_ = true;
  }
  if (ended || first_line_.size() > kMaxRecordBytes) first_line_.clear();
  return parsed == line.size() && csv_get_buffer_size(parser_.get()) <= kRunawayCellBytes;
}

bool CsvParser::Split(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  cells_.clear();
  size_t bytes = 0;
  const char* start = line.begin();
  for (const char* at = start;; ++at) {
    if (at != line.end() && *at != separator_) [[likely]] {
      if (*at == '\r') return false;
      continue;
    }
    std::string_view cell(start, at);
    while (!cell.empty() && (cell.front() == ' ' || cell.front() == '\t')) cell.remove_prefix(1);
    while (!cell.empty() && (cell.back() == ' ' || cell.back() == '\t')) cell.remove_suffix(1);
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
      cell = cell.substr(1, cell.size() - 2);
    bytes += cells_.emplace_back(cell).size();
    if (at == line.end()) break;
    start = at + 1;
  }
  if (bytes > 0) visit_({line_, cells_});
  ++line_;
  return true;
}

bool CsvParser::Finish() {
  csv_set_opts(parser_.get(), CSV_STRICT | CSV_STRICT_FINI);
  const bool closed = csv_fini(parser_.get(), EndCell, EndRow, this) == 0;
  if (failure_) std::rethrow_exception(failure_);
  return closed;
}

void CsvParser::EndCell(void* data, size_t size, void* self) {
  auto& parser = *static_cast<CsvParser*>(self);
  parser.too_large_ |= parser.text_.size() + parser.ends_.size() + size > kMaxRecordBytes;
  if (parser.too_large_) return;
  parser.text_.append(static_cast<const char*>(data), size);
  parser.ends_.push_back(parser.text_.size());
}

void CsvParser::EndRow(int terminator, void* self) {
  auto& parser = *static_cast<CsvParser*>(self);
  const std::string_view text = parser.text_;
  if ((!text.empty() || parser.too_large_) && !parser.failure_) {
    parser.cells_.clear();
    size_t start = 0;
    for (const size_t end : parser.ends_) {
      parser.cells_.push_back(text.substr(start, end - start));
      start = end;
    }
    // An exception must not pass through libcsv.
    try {
      parser.visit_({parser.line_, parser.cells_, parser.too_large_});
    } catch (...) {
      parser.failure_ = std::current_exception();
    }
  }
  const bool rest_of_crlf = parser.after_return_ && terminator == '\n' && parser.ends_.empty();
  parser.line_ += (rest_of_crlf ? 0 : 1) + std::ranges::count(text, '\n');
  parser.after_return_ = terminator == '\r';
  parser.between_rows_ = terminator == '\n';
  parser.text_.clear();
  parser.ends_.clear();
  parser.too_large_ = false;
}

}  // namespace cutoffd
