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
    : parser_(std::make_unique<csv_parser>()), visit_(std::move(visit)) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), separator);
  csv_set_blk_size(parser_.get(), 64 << 10);
}

CsvParser::~CsvParser() { csv_free(parser_.get()); }

bool CsvParser::Feed(std::string_view text) {
  const size_t parsed = csv_parse(parser_.get(), text.data(), text.size(), EndCell, EndRow, this);
  if (failure_) std::rethrow_exception(failure_);
  return parsed == text.size() && csv_get_buffer_size(parser_.get()) <= kRunawayCellBytes;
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
  parser.text_.clear();
  parser.ends_.clear();
  parser.too_large_ = false;
}

}  // namespace cutoffd
