#include "daemon/setup/sample.h"

#include <fmt/format.h>

#include "daemon/files/record_file.h"
#include "daemon/kafka/sampler.h"

namespace cutoffd {
namespace {

constexpr size_t kMaxValueBytes = 200;

void Add(const FieldTable& fields, const Record& record, RecordSample& sample) {
  for (FieldTable::Slot slot = 0; slot < record.values.size(); ++slot) {
    if (slot == sample.columns.size()) sample.columns.push_back({fields.Fields()[slot].path});
    const FieldValue& value = record.values[slot];
    TextBuffer buffer;
    sample.columns[slot].values.emplace_back(
        value.IsNested() ? "" : value.AsText(buffer).substr(0, kMaxValueBytes));
  }
}

struct SampleComplete : std::exception {};

}  // namespace

RecordSample SampleFile(const std::string& path, size_t count) {
  InputFile file(path);
  FieldTable fields;
  for (const FieldPath& field : ListFields(file)) fields.Add(field, FieldTable::Need::kOptional);
  RecordSample sample;
  try {
    ReadRecords(file, fields, [&](const FileRecord& read) {
      if (!read.fault) Add(fields, *read.record, sample);
      if (--count == 0) throw SampleComplete();
    });
    // NOLINTNEXTLINE(bugprone-empty-catch): the rest of the file is not needed.
  } catch (const SampleComplete&) {
  }
  if (sample.columns.empty())
    throw std::runtime_error(fmt::format("{} has no row that can be read", file.Name()));
  return sample;
}

RecordSample SampleTopic(const KafkaSettings& kafka, const std::string& topic, size_t count) {
  Encoding encoding;
  kafka::Sampler sampler(kafka);
  const auto tail = [&](const auto& visit) {
    sampler.Tail(topic, static_cast<int64_t>(count), visit);
  };
  FieldTable fields;
  const auto list = [&] {
    MessageReader lister(encoding, kafka.registry, {});
    tail([&](const Message& message) {
      AwaitSchema(lister, [&] {
        for (const FieldPath& path : lister.List(message)) {
          if (fields.Fields().size() < kMaxListedFields)
            fields.Add(path, FieldTable::Need::kOptional);
        }
      });
    });
    encoding.format = lister.LastFormat();
  };
  list();
  if (fields.Fields().empty() && !kafka.registry.url.empty()) {
    encoding.format = Format::kAvro;  // The registry then says what it really is.
    list();
  }
  if (fields.Fields().empty()) {
    throw std::runtime_error(
        fmt::format("the topic {} has no record that can be read. If it holds Avro or Protobuf, "
                    "give --schema-registry",
                    topic));
  }
  fields.Add(FieldPath::Parse("kafka:key").value(), FieldTable::Need::kOptional);
  RecordSample sample{topic, encoding};
  MessageReader parser(encoding, kafka.registry, fields);
  Record record;
  tail([&](const Message& message) {
    AwaitSchema(parser, [&] {
      if (!parser.Read(message, record) && !parser.IsHeld()) Add(fields, record, sample);
    });
  });
  return sample;
}

}  // namespace cutoffd
