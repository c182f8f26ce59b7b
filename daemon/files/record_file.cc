#include "daemon/files/record_file.h"

#include <fmt/core.h>

#include <ranges>
#include <string>

#include "core/base/error.h"
#include "daemon/decode/json.h"
#include "daemon/files/spelling.h"

namespace cutoffd {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

char LineEnd(std::string_view head) {
  return head.find('\n') == std::string_view::npos && head.find('\r') != std::string_view::npos
             ? '\r'
             : '\n';
}

void ReadJsonLines(InputFile& file, const FieldTable& fields, const RecordVisitor& visit) {
  const std::unique_ptr<Reader> json = MakeJsonReader(fields);
  const char line_end = LineEnd(file.Head());
  Record record;
  int64_t number = 0;
  const auto take = [&](std::string_view line) {
    ++number;
    if (line.find_first_not_of(kBlanks) == std::string_view::npos) return;
    visit({number, &record, json->Read(line, record)});
  };
  std::string carried;  // A line that began in an earlier chunk, or enough of it to be too large.
  const auto carry = [&](std::string_view part) {
    carried.append(part.substr(0, kMaxRecordBytes + 1 - carried.size()));
  };
  for (std::string_view chunk; !(chunk = file.Next()).empty(); carry(chunk)) {
    for (size_t end = 0; (end = chunk.find(line_end)) != std::string_view::npos;) {
      if (!carried.empty()) carry(chunk.substr(0, end));
      take(carried.empty() ? chunk.substr(0, end) : carried);
      carried.clear();
      chunk.remove_prefix(end + 1);
    }
  }
  take(carried);
}

bool IsBlank(const InputFile& file) {
  return file.Head().find_first_not_of(kBlanks) == std::string_view::npos;
}

bool IsJsonLines(const InputFile& file) {
  const std::string_view head = file.Head();
  const size_t start = head.find_first_not_of(kBlanks);
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    throw UsageError(fmt::format("{} is UTF-16; save it as UTF-8", file.Name()));
  }
  const std::string extension = Extension(file.Name());
  const bool csv = extension == "csv" || extension == "tsv";
  if (!csv && head[start] == '[') {
    throw UsageError(fmt::format(
        "{} is a JSON array; write one object a line, as `jq -c '.[]'` does", file.Name()));
  }
  return extension == "jsonl" || extension == "ndjson" || (!csv && head[start] == '{');
}

}  // namespace

void ReadRecords(InputFile& file, const FieldTable& fields, const RecordVisitor& visit) {
  if (IsBlank(file)) return;
  const bool is_csv = !IsJsonLines(file);
  Respeller respeller(file.Name(), is_csv, fields, visit);
  (is_csv ? ReadCsv : ReadJsonLines)(file, fields,
                                     [&](const FileRecord& read) { respeller.Take(read); });
  respeller.Finish();
}

std::vector<FieldPath> ListFields(const InputFile& file) {
  if (IsBlank(file)) return {};
  if (!IsJsonLines(file)) return ListColumns(file);
  const std::unique_ptr<Reader> json = MakeJsonReader({});
  FieldTable fields;
  for (const auto line : std::views::split(file.Head(), LineEnd(file.Head()))) {
    for (const FieldPath& path : json->List({line.begin(), line.end()}))
      fields.Add(path, FieldTable::Need::kOptional);
    if (fields.Fields().size() >= kMaxListedFields) break;
  }
  std::vector<FieldPath> paths;
  for (const FieldTable::Field& field : fields.Fields()) paths.push_back(field.path);
  return paths;
}

}  // namespace cutoffd
