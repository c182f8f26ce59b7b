#include "daemon/decode/json.h"

#include <simdjson.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "daemon/decode/field_tree.h"

// simdjson's On-Demand parser keeps numbers as text, so ids of any length survive, and it passes
// over the NaN that Python writes into fields that we do not read.
namespace cutoffd {
namespace {

namespace ondemand = simdjson::ondemand;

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
    return branch.Find(key);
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
      const Branch* child = branch.At(index++);
      if (child != nullptr && !Value(item, *child)) return false;
    }
    return true;
  }

  // Turns the token `text` into the value's text.
  bool Scalar(ondemand::value& value, std::string_view& text) const {
    if (static_cast<unsigned char>(text.front()) <= ' ') return false;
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
    if (text.front() != '{' && text.front() != '[') {
      const bool valid = Scalar(value, text);
      if (branch.slot) record_->values[*branch.slot].SetText(text);
      return valid;
    }
    if (branch.slot) record_->values[*branch.slot] = FieldValue::Nested();
    if (text.front() == '{') {
      ondemand::object object;
      return value.get(object) == simdjson::SUCCESS && Object(object, branch);
    }
    ondemand::array array;
    return value.get(array) == simdjson::SUCCESS && Array(array, branch);
  }

  const char* end_;
  bool has_escapes_;
  Record* record_;
};

void ListObject(ondemand::object object, std::vector<std::string>& steps,
                std::vector<FieldPath>& paths) {
  for (auto field : object) {
    std::string_view key;
    if (field.unescaped_key().get(key) != simdjson::SUCCESS || paths.size() == kMaxListedFields)
      return;
    steps.emplace_back(key);
    if (ondemand::object inner; field.value().get(inner) != simdjson::SUCCESS) {
      paths.push_back(FieldPath::Of(steps));
    } else if (steps.size() < kMaxListedDepth) {
      ListObject(inner, steps, paths);
    }
    steps.pop_back();
  }
}

class JsonReader final : public Reader {
 public:
  explicit JsonReader(const FieldTable& fields)
      : root_(Branch::Of(fields)), slots_(fields.Fields().size()) {}

  std::optional<Fault> Read(std::string_view text, Record& record) override {
    if (text.size() > kMaxRecordBytes) return kTooLarge;
    record.Clear(slots_);
    ondemand::document document;
    ondemand::object object;
    if (Open(text, document, object) &&
        Walk({padded_.data(), text.size()}, record).Object(object, root_) &&
        document.current_location().error() == simdjson::OUT_OF_BOUNDS) {
      return std::nullopt;
    }
    return Fault{.value = "it is not one JSON object in UTF-8"};
  }

  std::vector<FieldPath> List(std::string_view text) override {
    ondemand::document document;
    ondemand::object object;
    std::vector<std::string> steps;
    std::vector<FieldPath> paths;
    if (Open(text, document, object)) ListObject(object, steps, paths);
    return paths;
  }

 private:
  bool Open(std::string_view text, ondemand::document& document, ondemand::object& object) {
    if (text.empty()) return false;
    // simdjson reads a little past the end, which neither Kafka nor a file buffer allows.
    padded_.resize(std::max(padded_.size(), text.size() + simdjson::SIMDJSON_PADDING));
    std::memcpy(padded_.data(), text.data(), text.size());
    padded_[text.size()] = '\0';
    return parser_.iterate(padded_.data(), text.size(), padded_.size()).get(document) ==
               simdjson::SUCCESS &&
           document.get_object().get(object) == simdjson::SUCCESS;
  }

  Branch root_;
  size_t slots_;
  std::vector<char> padded_;
  ondemand::parser parser_;
};

}  // namespace

std::unique_ptr<Reader> MakeJsonReader(const FieldTable& fields) {
  return std::make_unique<JsonReader>(fields);
}

}  // namespace cutoffd
