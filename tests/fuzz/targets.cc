#include "tests/fuzz/targets.h"

#include <fstream>

#include "config/load.h"
#include "config/yaml.h"
#include "core/base/error.h"
#include "core/base/invariant.h"
#include "daemon/decode/avro.h"
#include "daemon/decode/event_decoder.h"
#include "daemon/decode/json.h"
#include "daemon/decode/protobuf.h"
#include "daemon/files/record_file.h"
#include "daemon/files/temp_dir.h"

namespace cutoffd::test {
namespace {

struct Decoding {
  Settings settings = ReadSettings(config::ParseYaml(R"(
monitors:
  - name: m
    scores: {fields: {amount: amount, weight: weight, version: "a.b[1]"}}
    labels: {sources: [{}], unlabeled: unknown}
    operating_points: {p: {threshold: {by: tags.country, values: {BR: 0.7}, default: 0.5}}}
    segments: [shop.channel]
    timezone: Europe/Berlin
)",
                                                     "fuzz"));
  FieldTable fields;
  EventDecoder decoder{settings.monitors[0], {true, {0}}, Origin::kFile, fields};

  void Take(const Record& record, const std::optional<Fault>& unreadable) {
    const std::optional<Fault>& fault = unreadable ? unreadable : decoder.Decode(record).fault;
    if (fault) Invariant(fault->Describe().size() < 1000, "a fault is brief");
  }

  void Read(Reader& reader, std::string_view bytes) {
    Record record;
    Take(record, reader.Read(bytes, record));
    std::ignore = reader.List(bytes);
  }
};

void FuzzFile(Decoding& decoding, std::string_view bytes) try {
  static const TempDir dir;
  std::ofstream(dir.Path() / "input", std::ios::binary) << bytes;
  InputFile file(dir.Path() / "input");
  std::ignore = ListFields(file);
  ReadRecords(file, decoding.fields,
              [&](const FileRecord& read) { decoding.Take(*read.record, read.fault); });
} catch (const std::runtime_error&) {
  return;  // As for a file that is cut off.
}

}  // namespace

void Fuzz(std::string_view target, std::string_view bytes) try {
  static Decoding decoding;
  const size_t zero = std::min(bytes.find('\0'), bytes.size());
  const SchemaTexts schema{{"schema", std::string(bytes.substr(0, zero))}};
  const std::string_view record = bytes.substr(std::min(zero + 1, bytes.size()));
  if (target == "json") return decoding.Read(*MakeJsonReader(decoding.fields), bytes);
  if (target == "avro") return decoding.Read(*MakeAvroReader(schema, decoding.fields), record);
  if (target == "protobuf")
    return decoding.Read(*MakeIndexedProtobufReader(schema, decoding.fields), record);
  if (target == "file") return FuzzFile(decoding, bytes);
  Invariant(target == "config", "the target is known");
  std::ignore = ReadSettings(config::ParseYaml(std::string(bytes), "fuzz"));
} catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
}

}  // namespace cutoffd::test
