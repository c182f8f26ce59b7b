#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace cutoffd {

// libcsv, a row at a time. Rows whose cells are all empty are passed over.
class CsvParser {
 public:
  struct Row {
    int64_t line = 0;  // That it begins on.
    std::span<const std::string_view> cells;
    bool too_large = false;  // Then the cells are not all there.
  };
  using RowVisitor = std::function<void(const Row&)>;

  CsvParser(char separator, RowVisitor visit);
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser();

  // Both return false if the row at Line() has a quote that is never closed.
  [[nodiscard]] bool Feed(std::string_view text);
  [[nodiscard]] bool Finish();
  [[nodiscard]] int64_t Line() const { return line_; }

 private:
  // False if it is not one row after all.
  bool Split(std::string_view line);
  // Gives libcsv a line, or as much of one as has come.
  [[nodiscard]] bool Parse(std::string_view line);
  static void EndCell(void* data, size_t size, void* self);
  static void EndRow(int terminator, void* self);

  std::unique_ptr<csv_parser> parser_;
  char separator_;
  RowVisitor visit_;
  std::string text_;  // Of the row's cells, end to end.
  std::vector<size_t> ends_;
  std::vector<std::string_view> cells_;
  bool too_large_ = false;
  int64_t line_ = 1;
  bool after_return_ = false;
  bool between_rows_ = true;
  std::string first_line_;  // Of the row that libcsv is in, while that line lasts.
  std::exception_ptr failure_;
};

}  // namespace cutoffd
