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
  // The first eight bytes of the key and its closing quote, and which of them there are.
  uint64_t start = 0;
  uint64_t start_mask = 0;
  std::optional<FieldTable::Slot> slot;
  std::vector<Branch> children;

  Branch& Child(const std::string& name) {
    const auto found = std::ranges::find(children, name, &Branch::key);
    if (found != children.end()) return *found;
    Branch& child = children.emplace_back(Branch{.key = name});
    size_t number = 0;
    const char* end = name.data() + name.size();
    const auto parsed = std::from_chars(name.data(), end, number);
    if (parsed.ec == std::errc() && parsed.ptr == end) child.index = number;
    const size_t bytes = std::min(name.size() + 1, sizeof(start));
    std::memcpy(&child.start, (name + '"').data(), bytes);
    std::memset(&child.start_mask, 0xFF, bytes);
    return child;
  }
};

// One walk over one record.
class Walk {
 public:
  // `text` must be the padded copy that is being parsed.
  Walk(std::string_view text, Record& record)
      : end_(text.end()),
        has_escapes_(text.find('\\') != std::string_view::npos),
        record_(&record) {}

  bool Object(ondemand::object object, const Branch& branch) {
    for (auto result : object) {
      if (result.error() != simdjson::SUCCESS) return false;
      ondemand::field& field = result.value_unsafe();
      const Branch* child = has_escapes_ ? ByUnescapedKey(field, branch) : ByRawKey(field, branch);
      if (child != nullptr && !Value(field.value(), *child)) return false;
    }
    return true;
  }

 private:
  static const Branch* ByUnescapedKey(ondemand::field& field, const Branch& branch) {
    std::string_view key;
    if (field.unescaped_key().get(key) != simdjson::SUCCESS) return nullptr;
    const auto child = std::ranges::find(branch.children, key, &Branch::key);
    return child == branch.children.end() ? nullptr : &*child;
  }

  // This is the hottest loop of all, so it neither copies the key nor looks for its end.
  [[nodiscard]] const Branch* ByRawKey(const ondemand::field& field, const Branch& branch) const {
    const std::string_view rest(field.key().raw(), end_);
    uint64_t start = 0;
    std::memcpy(&start, rest.data(), sizeof(start));
    for (const Branch& child : branch.children) {
      if ((start & child.start_mask) != child.start) continue;
      const size_t size = child.key.size();
      if (size < sizeof(start) ||
          (rest.starts_with(child.key) && rest.substr(size).starts_with('"'))) {
        return &child;
      }
    }
    return nullptr;
  }

  bool Array(ondemand::array array, const Branch& branch) {
    size_t index = 0;
    for (auto result : array) {
      ondemand::value item;
      if (result.get(item) != simdjson::SUCCESS) return false;
      const auto child = std::ranges::find(branch.children, std::optional(index++), &Branch::index);
      if (child != branch.children.end() && !Value(item, *child)) return false;
    }
    return true;
  }

  // Turns the token `text` into the value's text.
  bool Scalar(ondemand::value& value, std::string_view& text) const {
    while (static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
    if (text.front() == '"') {
      text = text.substr(1, text.size() - 2);
      return !has_escapes_ || value.get_string().get(text) == simdjson::SUCCESS;
    }
    if (text.front() == '-' || (text.front() >= '0' && text.front() <= '9')) return true;
    if (text == "null" || text == "NaN") text = {};
    return text.empty() || text == "true" || text == "false" || text == "Infinity";
  }

  bool Value(ondemand::value& value, const Branch& branch) {
    std::string_view text = value.raw_json_token();
    if (text.empty()) return false;
    bool valid = true;
    if (text.front() == '{') {
      text = kNestedValue;
      ondemand::object object;
      valid = value.get(object) == simdjson::SUCCESS && Object(object, branch);
    } else if (text.front() == '[') {
      text = kNestedValue;
      ondemand::array array;
      valid = value.get(array) == simdjson::SUCCESS && Array(array, branch);
    } else {
      valid = Scalar(value, text);
    }
    if (branch.slot) record_->values[*branch.slot] = text;
    return valid;
  }

  const char* end_;
  bool has_escapes_;
  Record* record_;
};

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
           Walk({padded_.data(), text.size()}, record).Object(object, root_) &&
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
