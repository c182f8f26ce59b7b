#include "daemon/files/csv_parser.h"

#include <algorithm>
#include <utility>

#include "daemon/decode/record.h"

namespace cutoffd {
namespace {

// A row is held whole until it ends. A quote that is open this long has swallowed the file.
constexpr size_t kMaxPendingBytes = 16 * kMaxRecordBytes;

bool IsLineBreak(char c) { return c == '\n' || c == '\r'; }

}  // namespace

CsvParser::CsvParser(char separator, RowVisitor visit, OpenQuote open_quote)
    : separator_(separator), visit_(std::move(visit)), open_quote_(open_quote) {
  for (const char c : {separator, '\n', '\r'}) ends_cell_[static_cast<uint8_t>(c)] = true;
}

bool CsvParser::Feed(std::string_view text) {
  pending_ += text;
  if (pending_.size() < retry_bytes_) return true;
  TakeRows();
  if (pending_.size() > kMaxPendingBytes) {
    if (in_quotes_) return false;
    // Only enough stays to find where the row ends.
    pending_ = pending_.ends_with('\r') ? '\r' : ' ';
    lost_start_ = true;
  }
  // An unfinished row is split again from its start. Waiting until it has doubled keeps that
  // linear.
  retry_bytes_ = std::min(2 * pending_.size(), kMaxPendingBytes);
  return true;
}

bool CsvParser::Finish() {
  at_end_of_file_ = true;
  TakeRows();
  return pending_.empty();
}

void CsvParser::TakeRows() {
  // A line feed past the end stops every scan, so that none need test for the end as well.
  pending_.push_back('\n');
  end_ = &pending_.back();
  // Cells point into it, so it must not move as it grows.
  unescaped_.reserve(pending_.size());
  in_quotes_ = false;
  const char* start = pending_.data();
  while (start != end_) {
    const char* next = TakeRow(start);
    if (next == nullptr) break;
    start = next;
  }
  const auto taken = static_cast<size_t>(start - pending_.data());
  pending_.pop_back();
  pending_.erase(0, taken);
}

inline const char* CsvParser::SkipPadding(const char* at) const {
  while (IsPadding(*at)) ++at;
  return at;
}

[[gnu::always_inline]] inline void CsvParser::AddCell(std::string_view cell, RowState& row) {
  row.cell_bytes += cell.size();
  row.too_large |= row.cell_bytes + cells_.size() > kMaxRecordBytes;
  if (!row.too_large) cells_.emplace_back(cell.data(), cell.size());
}

[[gnu::always_inline]] inline const char* CsvParser::TakePlainCell(const char* start,
                                                                   RowState& row) {
  const char* end = start;
  while (!EndsCell(*end)) ++end;
  std::string_view cell(start, end);
  while (!cell.empty() && IsPadding(cell.back())) cell.remove_suffix(1);
  AddCell(row.quotes_are_text && cell == R"("")" ? std::string_view() : cell, row);
  return end;
}

const char* CsvParser::TakeRow(const char* start) {
  cells_.clear();
  unescaped_.clear();
  RowState row{.too_large = lost_start_};
  const char* at = start;
  for (;; ++at) {
    at = SkipPadding(at);
    at = *at == '"' && !row.quotes_are_text ? TakeQuotedCell(at, row) : TakePlainCell(at, row);
    if (at == nullptr) return nullptr;
    if (*at != separator_) break;
  }
  const char* line_end = at[0] == '\r' && at[1] == '\n' ? at + 1 : at;
  if (line_end == end_ && !at_end_of_file_) return nullptr;

  if (row.cell_bytes > 0 || row.too_large)
    visit_({line_, cells_, {start, at}, row.spans_lines, row.too_large});
  line_ += 1 + row.line_feeds;
  lost_start_ = false;
  return std::min(line_end + 1, end_);
}

const char* CsvParser::TakeQuotedCell(const char* quote, RowState& row) {
  bool has_escapes = false;
  bool paired_off = false;
  bool spans_lines = false;
  for (const char* at = quote + 1; at != end_ || at_end_of_file_; ++at) {
    if (*at == '"') {
      if (const char* end = SkipPadding(at + 1); EndsCell(*end)) {
        const std::string_view cell(quote + 1, at);
        AddCell(has_escapes ? Unescape(cell) : cell, row);
        row.spans_lines |= spans_lines;
        return end;
      }
      if (at[1] == '"') {
        has_escapes = true;
        ++at;
      } else {
        paired_off = !paired_off;
      }
    } else if (IsLineBreak(*at)) {
      if (!spans_lines && (paired_off || open_quote_ == OpenQuote::kIsText)) {
        row.quotes_are_text = true;
        return TakePlainCell(quote, row);
      }
      if (at == end_) break;
      spans_lines = true;
      row.line_feeds += static_cast<int>(*at == '\n');
    }
  }
  in_quotes_ = true;
  return nullptr;
}

std::string_view CsvParser::Unescape(std::string_view cell) {
  const size_t start = unescaped_.size();
  for (size_t at = 0; at < cell.size(); ++at) {
    unescaped_.push_back(cell[at]);
    if (cell.substr(at, 2) == R"("")") ++at;
  }
  return std::string_view(unescaped_).substr(start);
}

}  // namespace cutoffd
