#include "daemon/decode/json.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <string>

// simdjson's On-Demand parser keeps numbers as text, so ids of any length survive, and it passes
// over the NaN that Python writes into fields that we do not read.
namespace cutoffd {
namespace {

namespace ondemand = simdjson::ondemand;

// The wanted fields as a tree of keys.
struct Branch {
  std::string key;
  std::optional<size_t> index;  // The key as an array index.
  std::optional<FieldTable::Slot> slot;
  std::vector<Branch> children;

  Branch& Child(const std::string& name) {
    const auto found = std::ranges::find(children, name, &Branch::key);
    if (found != children.end()) return *found;
    size_t number = 0;
    const char* end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data(), end, number);
    const bool is_index = parsed.ec == std::errc() && parsed.ptr == end;
    return children.emplace_back(Branch{name, is_index ? std::optional(number) : std::nullopt});
  }
};

bool ReadKey(ondemand::field& field, std::string_view& key) {
  // Most keys have no escape, and need no copy.
  const char* start = field.key().raw();
  const char* end = start;
  while (*end != '"' && *end != '\\') ++end;
  key = {start, end};
  return *end == '"' || field.unescaped_key().get(key) == simdjson::SUCCESS;
}

bool ReadValue(ondemand::value value, const Branch& branch, Record& record);

bool ReadObject(ondemand::object object, const Branch& branch, Record& record) {
  for (auto result : object) {
    ondemand::field field;
    std::string_view key;
    if (std::move(result).get(field) != simdjson::SUCCESS || !ReadKey(field, key)) return false;
    const auto child = std::ranges::find(branch.children, key, &Branch::key);
    if (child != branch.children.end() && !ReadValue(field.value(), *child, record)) return false;
  }
  return true;
}

bool ReadArray(ondemand::array array, const Branch& branch, Record& record) {
  size_t index = 0;
  for (auto result : array) {
    ondemand::value item;
    if (result.get(item) != simdjson::SUCCESS) return false;
    const auto child = std::ranges::find(branch.children, std::optional(index++), &Branch::index);
    if (child != branch.children.end() && !ReadValue(item, *child, record)) return false;
  }
  return true;
}

bool ReadScalar(ondemand::value value, std::string_view& text) {
  while (static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  if (text.front() != '"') {
    const bool is_number = text.front() == '-' || (text.front() >= '0' && text.front() <= '9');
    if (text == "null" || text == "NaN") text = {};
    return is_number || text.empty() || text == "true" || text == "false" || text == "Infinity";
  }
  if (text.find('\\') == std::string_view::npos) {
    text = text.substr(1, text.size() - 2);
    return true;
  }
  return value.get_string().get(text) == simdjson::SUCCESS;
}

bool ReadValue(ondemand::value value, const Branch& branch, Record& record) {
  std::string_view text = value.raw_json_token();
  if (text.empty()) return false;
  bool valid = true;
  if (text.front() == '{') {
    text = kNestedValue;
    ondemand::object object;
    valid = value.get(object) == simdjson::SUCCESS && ReadObject(object, branch, record);
  } else if (text.front() == '[') {
    text = kNestedValue;
    ondemand::array array;
    valid = value.get(array) == simdjson::SUCCESS && ReadArray(array, branch, record);
  } else {
    valid = ReadScalar(value, text);
  }
  if (branch.slot) record.values[*branch.slot] = text;
  return valid;
}

}  // namespace

class JsonReader::Impl {
 public:
  explicit Impl(const FieldTable& fields) {
    for (const FieldTable::Field& field : fields.Fields()) {
      const bool in_body = field.path.place == FieldPath::Place::kBody;
      Branch* branch = &root_;
      for (const std::string& step : in_body ? field.path.steps : std::vector{field.path.text}) {
        branch = &branch->Child(step);
      }
      branch->slot = slots_++;
    }
  }

  bool Read(std::string_view text, Record& record) {
    record.values.assign(slots_, {});
    if (text.empty()) return false;
    // simdjson reads a little past the end, which neither Kafka nor a file buffer allows.
    padded_.resize(std::max(padded_.size(), text.size() + simdjson::SIMDJSON_PADDING));
    std::memcpy(padded_.data(), text.data(), text.size());
    padded_[text.size()] = '\0';
    ondemand::document document;
    ondemand::object object;
    return parser_.iterate(padded_.data(), text.size(), padded_.size()).get(document) ==
               simdjson::SUCCESS &&
           document.get_object().get(object) == simdjson::SUCCESS &&
           ReadObject(object, root_, record) &&
           document.current_location().error() == simdjson::OUT_OF_BOUNDS;
  }

 private:
  Branch root_;
  size_t slots_ = 0;
  std::vector<char> padded_;
  ondemand::parser parser_;
};

JsonReader::JsonReader(const FieldTable& fields) : impl_(std::make_unique<Impl>(fields)) {}
JsonReader::JsonReader(JsonReader&&) noexcept = default;
JsonReader& JsonReader::operator=(JsonReader&&) noexcept = default;
JsonReader::~JsonReader() = default;

std::optional<Fault> JsonReader::Read(std::string_view text, Record& record) {
  if (text.size() > kMaxRecordBytes) return kTooLarge;
  if (impl_->Read(text, record)) return std::nullopt;
  return Fault{.value = "it is not one JSON object in UTF-8"};
}

}  // namespace cutoffd
