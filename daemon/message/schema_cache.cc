#include "daemon/message/schema_cache.h"

#include <fmt/format.h>

#include <thread>

#include "core/base/bytes.h"
#include "daemon/clocks.h"
#include "daemon/decode/avro.h"
#include "daemon/decode/field_value.h"
#include "daemon/decode/json.h"
#include "daemon/decode/protobuf.h"
#include "daemon/message/registry_client.h"

namespace cutoffd {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxSchemas = 1000;
// A stray record may look framed. This many in a row mean that the registry is the wrong one.
constexpr int kMaxAbsentInARow = 10;
// A replica of the registry may be this far behind. But a stream of strays must not hold up a
// topic.
constexpr auto kDoubtFor = 10s;
constexpr int kDoubtsAMinute = 3;
// Held records are offered again well within this.
constexpr auto kTroubleLasts = 5s;

std::string IdOf(std::string_view frame) {
  if (frame[0] == '\1')
    return fmt::format("guids/{}", FieldValue::Uuid(frame.substr(1)).ToString());
  return fmt::format("ids/{}", ByteReader(frame.substr(1)).Fixed(4));
}

std::unique_ptr<Reader> ReaderOf(const RegisteredSchema& schema, const FieldTable& fields) {
  if (schema.format == Format::kJson) return MakeJsonReader(fields);
  return (schema.format == Format::kAvro ? MakeAvroReader : MakeIndexedProtobufReader)(schema.texts,
                                                                                       fields);
}

}  // namespace

SchemaCache::Answer SchemaCache::Find(std::string_view frame) {
  auto found = schemas_.find(frame);
  if (found == schemas_.end()) {
    if (schemas_.size() == kMaxSchemas) schemas_.clear();
    found = schemas_.try_emplace(std::string(frame)).first;
  }
  Schema& schema = found->second;
  if (!schema.reader) Ask(frame, schema, Now::Read().uptime);
  if (schema.reader) {
    absent_in_a_row_ = 0;
    return {.reader = schema.reader.get(), .format = schema.format};
  }

  const Uptime now = Now::Read().uptime;
  const bool absent = schema.failure.empty() && !schema.answer.valid() && schema.absent_from &&
                      now >= *schema.absent_from;
  if (absent && absent_in_a_row_ < kMaxAbsentInARow) {
    ++absent_in_a_row_;
    return {};
  }
  if (absent || !schema.failure.empty()) {
    trouble_ = fmt::format(
        "cannot get schemas/{} from the registry {}: {}", IdOf(frame), ShownUrl(registry_.url),
        absent ? "it has no such schema; is it the right registry?" : schema.failure);
    troubled_until_ = now + kTroubleLasts;
  }
  return {.held = true};
}

void SchemaCache::Ask(std::string_view frame, Schema& schema, Uptime now) {
  if (!schema.answer.valid()) {
    if (now < schema.ask_at) return;
    schema.ask_at = now + 1s;
    // Detached, so that a registry that hangs holds up neither a reload nor the end.
    std::packaged_task fetch(
        [registry = registry_, id = IdOf(frame)] { return FetchSchema(registry, id); });
    schema.answer = fetch.get_future();
    std::thread(std::move(fetch)).detach();
    // A registry that is well answers at once, and then the partition need not be fetched again.
    if (schema.failure.empty()) schema.answer.wait_for(200ms);
  }
  if (schema.answer.wait_for(0ms) != std::future_status::ready) return;
  try {
    if (const std::optional<RegisteredSchema> found = schema.answer.get()) {
      schema.format = found->format;
      schema.reader = ReaderOf(*found, fields_);
    } else if (!schema.absent_from) {
      schema.absent_from = WhenToBelieveAbsence(now);
    }
    schema.failure.clear();
  } catch (const std::exception& failure) {
    schema.failure = failure.what();
  }
}

Uptime SchemaCache::WhenToBelieveAbsence(Uptime now) {
  if (now >= doubts_renewed_at_) {
    doubts_left_ = kDoubtsAMinute;
    doubts_renewed_at_ = now + 1min;
  }
  if (doubts_left_ == 0) return now;
  --doubts_left_;
  return now + kDoubtFor;
}

std::string_view SchemaCache::Trouble() const {
  return Now::Read().uptime < troubled_until_ ? trouble_ : std::string_view();
}

}  // namespace cutoffd
