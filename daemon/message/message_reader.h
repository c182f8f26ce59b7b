#pragma once

#include <functional>
#include <memory>

#include "daemon/message/schema_cache.h"

namespace cutoffd {

struct Message {
  int64_t offset = 0;
  std::optional<std::string_view> payload;  // None for a tombstone.
  std::string_view key;
  std::optional<Time> time;
  std::function<std::string_view(const std::string&)> header;  // Empty if there is no such header.
};

// Reads one topic's records in its encoding, fetching schemas as their ids appear. Not thread-safe.
class MessageReader {
 public:
  // Throws a UsageError if the encoding's schema file is bad.
  MessageReader(const Encoding& encoding, RegistrySettings registry, FieldTable fields);

  // The message must have a payload. If IsHeld afterwards, it was neither read nor at fault.
  [[nodiscard]] std::optional<Fault> Read(const Message& message, Record& record);
  // Its fields, whatever the table holds.
  [[nodiscard]] std::vector<FieldPath> List(const Message& message);
  // Of the last record.
  [[nodiscard]] Format LastFormat() const { return format_; }

  [[nodiscard]] bool IsHeld() const { return held_; }
  [[nodiscard]] std::string_view Trouble() const { return schemas_.Trouble(); }

 private:
  // Takes any frame off `bytes`. Null if the record names no known schema, or is held.
  [[nodiscard]] Reader* ReaderFor(const Message& message, std::string_view& bytes);
  [[nodiscard]] std::optional<Fault> ReadLocalAvro(std::string_view bytes, Record& record);
  void AddKafkaFields(const Message& message, Record& record);

  FieldTable fields_;
  std::vector<FieldTable::Slot> kafka_slots_;
  std::unique_ptr<Reader> local_;
  Format format_;
  std::string joined_;

  SchemaCache schemas_;
  bool held_ = false;
  int framed_lead_ = 0;  // With a local Avro schema: how many more had a frame than had none.
};

// Calls `read` on the parser until it is no longer held. Throws if the registry fails.
void AwaitSchema(MessageReader& parser, const std::function<void()>& read);

}  // namespace cutoffd
