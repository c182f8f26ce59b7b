#include "daemon/files/record_file.h"

#include <fmt/core.h>

#include <string>

#include "config/error.h"
#include "daemon/decode/json.h"

namespace cutoffd {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

void ReadJsonLines(InputFile& file, const FieldTable& fields, const RecordVisitor& visit) {
  JsonReader json(fields);
  Record record;
  int64_t number = 0;
  const auto take = [&](std::string_view line) {
    ++number;
    if (line.find_first_not_of(kBlanks) == std::string_view::npos) return;
    visit({number, &record, json.Read(line, record)});
  };
  std::string carried;  // A line that began in an earlier chunk, or enough of it to be too large.
  const auto carry = [&](std::string_view part) {
    carried.append(part.substr(0, kMaxRecordBytes + 1 - carried.size()));
  };
  for (std::string_view chunk; !(chunk = file.Next()).empty(); carry(chunk)) {
    for (size_t end = 0; (end = chunk.find('\n')) != std::string_view::npos;) {
      if (!carried.empty()) carry(chunk.substr(0, end));
      take(carried.empty() ? chunk.substr(0, end) : carried);
      carried.clear();
      chunk.remove_prefix(end + 1);
    }
  }
  take(carried);
}

}  // namespace

void ReadRecords(InputFile& file, const FieldTable& fields, const RecordVisitor& visit) {
  const std::string_view head = file.Head();
  const size_t start = head.find_first_not_of(kBlanks);
  if (start == std::string_view::npos) return;
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    throw UsageError(fmt::format("{} is UTF-16; save it as UTF-8", file.Name()));
  }
  const std::string extension = Extension(file.Name());
  const bool csv = extension == "csv" || extension == "tsv";
  if (!csv && head[start] == '[') {
    throw UsageError(fmt::format(
        "{} is a JSON array; write one object a line, as `jq -c '.[]'` does", file.Name()));
  }
  if (extension == "jsonl" || extension == "ndjson" || (!csv && head[start] == '{')) {
    ReadJsonLines(file, fields, visit);
  } else {
    ReadCsv(file, fields, visit);
  }
}

}  // namespace cutoffd
