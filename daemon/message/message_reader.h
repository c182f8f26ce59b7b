#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <memory>

#include "daemon/message/registry.h"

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
  MessageReader(Encoding encoding, RegistrySettings registry, FieldTable fields);

  // The message must have a payload. If IsHeld afterwards, it was neither read nor at fault.
  [[nodiscard]] std::optional<Fault> Read(const Message& message, Record& record);
  // Its fields, whatever the table holds.
  [[nodiscard]] std::vector<FieldPath> List(const Message& message);
  // Of the last record.
  [[nodiscard]] Format LastFormat() const { return format_; }

  [[nodiscard]] bool IsHeld() const { return held_; }
  // Whether a record that was held may now be read. It asks the registry again when that is due.
  [[nodiscard]] bool MayRetry();
  // Why the registry has not given a schema. Empty unless it has failed to.
  [[nodiscard]] const std::string& Trouble() const { return trouble_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Schema {
    Format format = Format::kJson;
    std::unique_ptr<Reader> reader;  // Null if the registry had no such schema,
    Clock::time_point asked_at;      // when last asked.
  };

  // Takes any frame off `bytes`. Null if the record names no known schema, or is held.
  [[nodiscard]] Reader* ReaderFor(const Message& message, std::string_view& bytes);
  [[nodiscard]] Reader* Registered(std::string_view frame);
  void Ask(std::chrono::milliseconds wait);
  void Settle(std::optional<RegisteredSchema> found);
  void AddKafkaFields(const Message& message, Record& record);

  Encoding encoding_;
  RegistrySettings registry_;
  FieldTable fields_;
  std::vector<FieldTable::Slot> kafka_slots_;
  std::unique_ptr<Reader> local_;
  Format format_;
  std::string kafka_time_text_;
  std::string joined_;

  std::map<std::string, Schema, std::less<>> schemas_;  // By their frame.
  std::string awaited_;
  std::future<std::optional<RegisteredSchema>> answer_;
  Clock::time_point ask_at_;
  Clock::time_point doubted_at_;
  int unknown_in_a_row_ = 0;
  bool held_ = false;
  std::string trouble_;
};

// Calls `read` on the parser until it is no longer held. Throws if the registry fails.
void Patiently(MessageReader& parser, const std::function<void()>& read);

}  // namespace cutoffd
