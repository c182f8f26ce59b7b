#include "daemon/message/message_reader.h"

#include <fmt/format.h>

#include <thread>
#include <utility>

#include "config/small_file.h"
#include "core/bytes.h"
#include "daemon/decode/avro.h"
#include "daemon/decode/json.h"
#include "daemon/decode/protobuf.h"
#include "daemon/decode/value_text.h"
#include "daemon/message/registry_client.h"

namespace cutoffd {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxSchemas = 1000;
// A stray record may look framed. This many in a row mean that the registry is the wrong one.
constexpr int kMaxUnknownInARow = 10;
const std::string& SchemaHeader() {
  static const std::string name = "__value_schema_id";
  return name;
}

// A frame is a 0 and an id of 4 bytes, or a 1 and a GUID of 16. It is empty if there is none.
std::string_view FrameOf(std::string_view bytes) {
  const size_t size = bytes.starts_with('\0') ? 5 : bytes.starts_with('\1') ? 17 : 0;
  return bytes.substr(0, bytes.size() >= size ? size : 0);
}

std::string IdOf(std::string_view frame) {
  if (frame[0] == '\1') return fmt::format("guids/{}", ValueText().Uuid(frame.substr(1)));
  return fmt::format("ids/{}", ByteReader(frame.substr(1)).Fixed(4));
}

}  // namespace

MessageReader::MessageReader(Encoding encoding, RegistrySettings registry, FieldTable fields)
    : encoding_(std::move(encoding)),
      registry_(std::move(registry)),
      fields_(std::move(fields)),
      format_(encoding_.format) {
  for (FieldTable::Slot slot = 0; slot < fields_.Fields().size(); ++slot) {
    if (fields_.Fields()[slot].path.place != FieldPath::Place::kBody) kafka_slots_.push_back(slot);
  }
  const std::string& file = encoding_.schema_file;
  if (format_ == Format::kJson) {
    local_ = MakeJsonReader(fields_);
  } else if (!file.empty()) {
    local_ = format_ == Format::kAvro ? MakeAvroReader({{file, ReadSmallFile(file)}}, fields_)
                                      : MakeProtobufReader(file, encoding_.message, fields_);
  }
}

Reader* MessageReader::ReaderFor(const Message& message, std::string_view& bytes) {
  held_ = false;
  if (local_) {
    if (format_ == Format::kJson) bytes.remove_prefix(FrameOf(bytes).size());
    return local_.get();
  }
  const std::string_view header = message.header ? message.header(SchemaHeader()) : "";
  const std::string_view frame = FrameOf(header.empty() ? bytes : header);
  Reader* reader = frame.empty() ? nullptr : Registered(frame);
  if (header.empty()) bytes.remove_prefix(frame.size());
  // Protobuf's message indexes follow the frame, wherever that is.
  if (header.size() > frame.size())
    bytes = joined_.assign(header.substr(frame.size())).append(bytes);
  return reader;
}

Reader* MessageReader::Registered(std::string_view frame) {
  auto found = schemas_.find(frame);
  const bool stale = found != schemas_.end() && !found->second.reader &&
                     Clock::now() > found->second.asked_at + 1min;
  if ((found == schemas_.end() || stale) && awaited_.empty()) {
    schemas_.erase(std::string(frame));
    awaited_ = frame;
    // A registry that is well answers at once, and then the partition need not be fetched again.
    Ask(200ms);
    found = schemas_.find(frame);
  }
  if (found != schemas_.end() && !found->second.reader && ++unknown_in_a_row_ > kMaxUnknownInARow) {
    if (awaited_.empty()) awaited_ = frame;
    schemas_.erase(found);
    found = schemas_.end();
  }
  held_ = found == schemas_.end();
  if (held_ || !found->second.reader) return nullptr;
  unknown_in_a_row_ = 0;
  format_ = found->second.format;
  return found->second.reader.get();
}

void MessageReader::Ask(std::chrono::milliseconds wait) {
  if (!answer_.valid() && Clock::now() >= ask_at_) {
    // Detached, so that a registry that hangs holds up neither a reload nor the end.
    std::packaged_task fetch(
        [registry = registry_, id = IdOf(awaited_)] { return FetchSchema(registry, id); });
    answer_ = fetch.get_future();
    std::thread(std::move(fetch)).detach();
  }
  if (!answer_.valid() || answer_.wait_for(wait) != std::future_status::ready) return;
  try {
    Settle(answer_.get());
  } catch (const std::exception& failure) {
    trouble_ = fmt::format("cannot get schemas/{} from the registry {}: {}", IdOf(awaited_),
                           ShownUrl(registry_.url), failure.what());
    ask_at_ = Clock::now() + 1s;
  }
}

void MessageReader::Settle(std::optional<RegisteredSchema> found) {
  Schema schema{.asked_at = Clock::now()};
  if (!found) {
    if (unknown_in_a_row_ >= kMaxUnknownInARow)
      throw std::runtime_error("it has no such schema; is it the right registry?");
    // A replica of the registry may be a moment behind.
    if (doubted_at_ == Clock::time_point() || Clock::now() > doubted_at_ + 1min) {
      ask_at_ = (doubted_at_ = Clock::now()) + 2s;
      return;
    }
  } else if (found->format == Format::kJson) {
    schema.format = Format::kJson;
    schema.reader = MakeJsonReader(fields_);
  } else {
    schema.format = found->format;
    schema.reader = (schema.format == Format::kAvro ? MakeAvroReader : MakeIndexedProtobufReader)(
        found->texts, fields_);
  }
  if (schemas_.size() == kMaxSchemas) schemas_.clear();
  schemas_[std::exchange(awaited_, {})] = std::move(schema);
  trouble_.clear();
}

bool MessageReader::MayRetry() {
  if (!awaited_.empty()) Ask(0ms);
  return awaited_.empty();
}

std::optional<Fault> MessageReader::Read(const Message& message, Record& record) {
  std::string_view bytes = message.payload.value();
  Reader* reader = ReaderFor(message, bytes);
  if (held_) return std::nullopt;
  if (bytes.size() > kMaxRecordBytes) return kTooLarge;
  if (reader == nullptr)
    return Fault{.value = "it has no schema id, or one that the registry does not know"};
  // With a local Avro schema, only trying tells a registry's frame from a first field that is 0.
  const bool framed = local_ && format_ == Format::kAvro && bytes.starts_with('\0') &&
                      bytes.size() >= 5 && !reader->Read(bytes.substr(5), record);
  if (auto fault = framed ? std::nullopt : reader->Read(bytes, record)) return fault;
  AddKafkaFields(message, record);
  return std::nullopt;
}

std::vector<FieldPath> MessageReader::List(const Message& message) {
  std::string_view bytes = message.payload.value();
  Reader* reader = ReaderFor(message, bytes);
  return reader != nullptr ? reader->List(bytes) : std::vector<FieldPath>();
}

void MessageReader::AddKafkaFields(const Message& message, Record& record) {
  record.kafka_time = message.time;
  for (const FieldTable::Slot slot : kafka_slots_) {
    const FieldPath& path = fields_.Fields()[slot].path;
    if (path.place == FieldPath::Place::kKafkaTimestamp) {
      kafka_time_text_ =
          message.time ? std::to_string(message.time->time_since_epoch().count()) : "";
      record.values[slot] = kafka_time_text_;
    } else {
      record.values[slot] =
          path.place == FieldPath::Place::kKafkaKey ? message.key : message.header(path.steps[0]);
    }
  }
}

void Patiently(MessageReader& parser, const std::function<void()>& read) {
  for (read(); parser.IsHeld(); read()) {
    while (!parser.MayRetry()) {
      if (!parser.Trouble().empty()) throw std::runtime_error(parser.Trouble());
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

}  // namespace cutoffd
