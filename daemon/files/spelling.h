#pragma once

#include <deque>
#include <string>
#include <vector>

#include "daemon/files/date_spelling.h"
#include "daemon/files/number_spelling.h"
#include "daemon/files/record_file.h"

namespace cutoffd {

// Whether it is "no value" as pandas, R, SQL and spreadsheets write that.
[[nodiscard]] bool IsNoValue(std::string_view cell);

// Respells the numbers, dates and ids of a file as the decoders read them. The file's first rows
// tell what an ambiguous one means. If they do not, or a spreadsheet has spoiled it, this throws a
// UsageError.
class Respeller {
 public:
  // Records go on to `visit`, the first ones late.
  Respeller(std::string file, bool is_csv, const FieldTable& fields, const RecordVisitor& visit);

  void Take(const FileRecord& read);
  void Finish();

 private:
  // What a column's cells have shown.
  struct Column {
    FieldTable::Slot slot = 0;
    std::string name;
    FieldTable::Kind kind = FieldTable::Kind::kText;
    NumberSpelling numbers;
    DateSpelling dates;
    std::string text;  // Of its latest cell, respelled.
  };
  struct HeldRow {
    int64_t line = 0;
    std::vector<std::string> values;
    std::optional<Fault> fault;
  };

  void Pass(const FileRecord& read);
  [[nodiscard]] std::string_view Plain(Column& column, std::string_view cell, int64_t line) const;

  std::string file_;
  bool is_csv_;
  const RecordVisitor* visit_;
  std::vector<Column> columns_;
  std::deque<HeldRow> held_;
  size_t held_bytes_ = 0;
  bool learned_ = false;
  Record respelled_;
};

}  // namespace cutoffd
