#pragma once

#include <deque>
#include <string>
#include <vector>

#include "daemon/files/record_file.h"

namespace cutoffd {

// Respells the numbers and dates of a file as the decoders read them: "1.234,5" as "1234.5", and
// "31/12/2026" as "2026-12-31". The file's first rows tell what an ambiguous one means. If they do
// not, it throws a UsageError.
class Respeller {
 public:
  // Records go on to `visit`, the first ones late.
  Respeller(std::string file, const FieldTable& fields, const RecordVisitor& visit);

  void Take(const FileRecord& read);
  void Finish();

 private:
  // What a column's cells have shown.
  struct Column {
    FieldTable::Slot slot = 0;
    std::string name;
    bool is_time = false;
    bool decimal_point = false;
    bool decimal_comma = false;
    bool day_first = false;
    bool month_first = false;
    std::string text;  // Of its latest cell, respelled.
  };
  struct Early {
    int64_t line = 0;
    std::vector<std::string> values;
    std::optional<Fault> fault;
  };

  void Pass(const FileRecord& read);
  [[nodiscard]] std::string_view Number(Column& column, std::string_view cell, int64_t line) const;
  [[nodiscard]] std::string_view Date(Column& column, std::string_view cell, int64_t line) const;

  std::string file_;
  const RecordVisitor* visit_;
  std::vector<Column> columns_;
  std::deque<Early> early_;
  size_t early_bytes_ = 0;
  bool learned_ = false;
  Record respelled_;
};

}  // namespace cutoffd
