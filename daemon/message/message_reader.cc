#include "daemon/message/message_reader.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "daemon/decode/avro.h"
#include "daemon/decode/json.h"
#include "daemon/decode/protobuf.h"
#include "daemon/small_file.h"

namespace cutoffd {
namespace {

const std::string& SchemaHeader() {
  static const std::string name = "__value_schema_id";
  return name;
}

// Empty if there is none.
std::string_view FrameOf(std::string_view bytes) {
  const size_t size = bytes.starts_with('\0') ? 5 : bytes.starts_with('\1') ? 17 : 0;
  return bytes.substr(0, bytes.size() >= size ? size : 0);
}

}  // namespace

MessageReader::MessageReader(const Encoding& encoding, RegistrySettings registry, FieldTable fields)
    : fields_(std::move(fields)), format_(encoding.format), schemas_(std::move(registry), fields_) {
  for (FieldTable::Slot slot = 0; slot < fields_.Fields().size(); ++slot) {
    if (fields_.Fields()[slot].path.place != FieldPath::Place::kBody) kafka_slots_.push_back(slot);
  }
  const std::string& file = encoding.schema_file;
  if (format_ == Format::kJson) {
    local_ = MakeJsonReader(fields_);
  } else if (!file.empty()) {
    local_ = format_ == Format::kAvro ? MakeAvroReader({{file, ReadSmallFile(file)}}, fields_)
                                      : MakeProtobufReader(file, encoding.message, fields_);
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
  const auto [reader, held, format] = frame.empty() ? SchemaCache::Answer() : schemas_.Find(frame);
  held_ = held;
  if (reader != nullptr) format_ = format;
  if (header.empty()) bytes.remove_prefix(frame.size());
  // Protobuf's message indexes follow the frame, wherever that is.
  if (header.size() > frame.size())
    bytes = joined_.assign(header.substr(frame.size())).append(bytes);
  return reader;
}

// Only trying tells a registry's frame from a first field that is 0, and a few records can be read
// both ways. So the way that has mostly worked is tried first.
std::optional<Fault> MessageReader::ReadLocalAvro(std::string_view bytes, Record& record) {
  constexpr int kLongestLead = 1000;
  const size_t frame = bytes.starts_with('\0') ? FrameOf(bytes).size() : 0;
  std::optional<Fault> fault;
  for (const bool framed : {framed_lead_ > 0, framed_lead_ <= 0}) {
    if (framed && frame == 0) continue;
    fault = local_->Read(bytes.substr(framed ? frame : 0), record);
    if (fault) continue;
    framed_lead_ = std::clamp(framed_lead_ + (framed ? 1 : -1), -kLongestLead, kLongestLead);
    break;
  }
  return fault;
}

std::optional<Fault> MessageReader::Read(const Message& message, Record& record) {
  std::string_view bytes = message.payload.value();
  Reader* reader = ReaderFor(message, bytes);
  if (held_) return std::nullopt;
  if (bytes.size() > kMaxRecordBytes) return kTooLarge;
  if (reader == nullptr)
    return Fault{.value = "it has no schema id, or one that the registry does not know"};
  const bool local_avro = local_ && format_ == Format::kAvro;
  if (auto fault = local_avro ? ReadLocalAvro(bytes, record) : reader->Read(bytes, record))
    return fault;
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
      record.values[slot] = message.time
                                ? FieldValue::Number(message.time->time_since_epoch().count())
                                : FieldValue();
    } else {
      record.values[slot].SetText(
          path.place == FieldPath::Place::kKafkaKey ? message.key : message.header(path.steps[0]));
    }
  }
}

void AwaitSchema(MessageReader& parser, const std::function<void()>& read) {
  for (read(); parser.IsHeld(); read()) {
    if (!parser.Trouble().empty()) throw std::runtime_error(std::string(parser.Trouble()));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace cutoffd
