#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cutoffd {

// Splits CSV into rows, by RFC 4180 and as people really save it:
//
//   - A row ends with LF, CRLF or CR. One whose cells are all empty is passed over.
//   - Spaces and tabs around a cell are dropped.
//   - A quote opens a cell only at its start, and closes it only at its end. Others are text.
//   - Quotes that pair off within a line, as in `"Best" Shop`, leave nothing open.
//
// libcsv lacks the last rule, and would take the rows that follow for more of the cell.
class CsvParser {
 public:
  // Its views last only for the visit.
  struct Row {
    int64_t line = 0;  // That it begins on.
    std::span<const std::string_view> cells;
    std::string_view text;     // As written.
    bool spans_lines = false;  // A quoted cell holds a line break.
    bool too_large = false;    // Then the cells are not all there.
  };
  using RowVisitor = std::function<void(const Row&)>;

  // What becomes of a quote that is still open at the end of its line.
  enum class OpenQuote : uint8_t { kContinues, kIsText };

  CsvParser(char separator, RowVisitor visit, OpenQuote open_quote = OpenQuote::kContinues);

  // Rows may be visited only in a later call. Both return false if the row at Line() has a quote
  // that is never closed.
  [[nodiscard]] bool Feed(std::string_view text);
  [[nodiscard]] bool Finish();
  [[nodiscard]] int64_t Line() const { return line_; }

 private:
  // What is known so far of the row that is being split.
  struct RowState {
    size_t cell_bytes = 0;
    int64_t line_feeds = 0;  // Within its cells.
    bool spans_lines = false;
    bool too_large = false;
    bool quotes_are_text = false;  // Since nothing in the rest of the line closes one.
  };

  // Visits the whole rows in `pending_`, and leaves the rest there.
  void TakeRows();
  // Each of these gives where the next row starts or the cell ends, or null if that is yet to come.
  const char* TakeRow(const char* start);
  const char* TakePlainCell(const char* start, RowState& row);
  const char* TakeQuotedCell(const char* quote, RowState& row);

  void AddCell(std::string_view cell, RowState& row);
  [[nodiscard]] std::string_view Unescape(std::string_view cell);
  [[nodiscard]] bool EndsCell(char c) const { return ends_cell_[static_cast<uint8_t>(c)]; }
  [[nodiscard]] bool IsPadding(char c) const { return (c == ' ' || c == '\t') && c != separator_; }
  [[nodiscard]] const char* SkipPadding(const char* at) const;

  char separator_;
  RowVisitor visit_;
  OpenQuote open_quote_;
  std::array<bool, 256> ends_cell_{};

  std::string pending_;        // From the start of a row.
  const char* end_ = nullptr;  // Of `pending_`, while it is split.
  size_t retry_bytes_ = 0;     // How much must be pending for another try to be worth it.
  bool at_end_of_file_ = false;
  bool in_quotes_ = false;   // Whether `pending_` ends within a quoted cell.
  bool lost_start_ = false;  // Whether the pending row was too large even to hold.
  int64_t line_ = 1;
  std::vector<std::string_view> cells_;
  std::string unescaped_;  // The row's cells that had doubled quotes, end to end.
};

}  // namespace cutoffd
