#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "daemon/decode/record.h"
#include "daemon/files/gzip_file.h"

namespace cutoffd {

struct FileRecord {
  int64_t line = 0;
  const Record* record = nullptr;  // Lasts only for the call that is given it.
  std::optional<Fault> fault;      // If the record could not be read at all.
};

using RecordVisitor = std::function<void(const FileRecord&)>;

// Visits each record of a CSV or JSON Lines file. The file's extension tells which it is or,
// failing that, its first character. Throws a UsageError if a required column is missing.
void ReadRecords(InputFile& file, const FieldTable& fields, const RecordVisitor& visit);

// The fields of its first records. It reads nothing beyond the head.
[[nodiscard]] std::vector<FieldPath> ListFields(const InputFile& file);

// The same two, for CSV alone.
[[nodiscard]] std::vector<FieldPath> ListColumns(const InputFile& file);
void ReadCsv(InputFile& file, const FieldTable& fields, const RecordVisitor& visit);

}  // namespace cutoffd
