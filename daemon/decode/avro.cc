#include "daemon/decode/avro.h"

#include <algorithm>

#include "daemon/decode/avro_schema.h"
#include "daemon/decode/field_tree.h"
#include "daemon/decode/value_text.h"
#include "daemon/decode/wire.h"

namespace cutoffd {
namespace {

using Kind = AvroType::Kind;
using Logical = AvroType::Logical;

// One walk over one record. A null branch means that the value is only passed over.
class Walk {
 public:
  Walk(std::string_view bytes, Record& record, std::span<ValueText> texts)
      : in_(bytes), record_(&record), texts_(texts), steps_left_(1000 + 64 * bytes.size()) {}

  bool Whole(const AvroType& type, const Branch& root) {
    Value(type, &root, 0);
    return in_.Done() && !in_.Failed();
  }

 private:
  void Value(const AvroType& type, const Branch* branch, int depth) {
    // Nulls and empty records take no bytes, so the bytes alone do not bound the work.
    if (depth > kMaxNesting || steps_left_-- == 0 || in_.Failed()) return in_.Fail();
    if (type.kind == Kind::kUnion) {
      if (const AvroType::Part* part = Choice(type)) Value(*part->type, branch, depth + 1);
      return;
    }
    const bool wanted = branch != nullptr && branch->slot;
    std::string_view text = kNestedValue;
    if (type.kind == Kind::kRecord) {
      for (const AvroType::Part& field : type.parts)
        Value(*field.type, BranchOf(field, branch), depth + 1);
    } else if (type.kind == Kind::kArray || type.kind == Kind::kMap) {
      Items(type, branch, depth);
    } else {
      text = Scalar(type, wanted ? &texts_[*branch->slot] : nullptr);
    }
    if (wanted) record_->values[*branch->slot] = text;
  }

  static const Branch* BranchOf(const AvroType::Part& field, const Branch* parent) {
    for (size_t i = 0; parent != nullptr && i < field.names.size(); ++i) {
      if (const Branch* found = parent->Find(field.names[i])) return found;
    }
    return nullptr;
  }

  const AvroType::Part* Choice(const AvroType& type) {
    const auto place = static_cast<uint64_t>(in_.Zigzag());
    if (place < type.parts.size()) return &type.parts[place];
    in_.Fail();
    return nullptr;
  }

  void Items(const AvroType& type, const Branch* branch, int depth) {
    size_t index = 0;
    while (const int64_t count = in_.Zigzag()) {
      if (count < 0) in_.Zigzag();  // The block's size.
      for (int64_t left = count; left != 0 && !in_.Failed(); left += count < 0 ? 1 : -1) {
        const std::string_view key = type.kind == Kind::kMap ? in_.Take(in_.Zigzag()) : "";
        const Branch* item = nullptr;
        if (branch != nullptr)
          item = type.kind == Kind::kMap ? branch->Find(key) : branch->At(index++);
        Value(*type.parts[0].type, item, depth + 1);
      }
    }
  }

  std::string_view Scalar(const AvroType& type, ValueText* text) {
    const auto spell = [&](auto number) { return text != nullptr ? text->Of(number) : ""; };
    switch (type.kind) {
      case Kind::kBoolean:
        return in_.Fixed<uint8_t>() != 0 ? "true" : "false";
      case Kind::kFloat:
        return spell(in_.Fixed<float>());
      case Kind::kDouble:
        return spell(in_.Fixed<double>());
      case Kind::kInt:
      case Kind::kLong:
        return Integer(in_.Zigzag(), type.logical, text);
      case Kind::kEnum: {
        const AvroType::Part* symbol = Choice(type);
        return symbol != nullptr ? std::string_view(symbol->names[0]) : "";
      }
      case Kind::kString:
        return in_.Take(in_.Zigzag());
      case Kind::kBytes:
      case Kind::kFixed: {
        const std::string_view bytes =
            in_.Take(type.kind == Kind::kFixed ? type.size : in_.Zigzag());
        if (text != nullptr && type.logical == Logical::kDecimal)
          return text->Decimal(bytes, type.scale);
        return text != nullptr && type.logical == Logical::kUuid ? text->Uuid(bytes) : bytes;
      }
      default:
        return {};
    }
  }

  static std::string_view Integer(int64_t number, Logical logical, ValueText* text) {
    if (text == nullptr) return {};
    switch (logical) {
      case Logical::kDate:
        return text->LocalTime(number, kDay);
      case Logical::kLocalMillis:
        return text->LocalTime(number, Duration(1000));
      case Logical::kLocalMicros:
        return text->LocalTime(number, Duration(1));
      case Logical::kLocalNanos:
        return text->LocalTime(number / 1000, Duration(1));
      default:
        return text->Of(number);
    }
  }

  Wire in_;
  Record* record_;
  std::span<ValueText> texts_;
  size_t steps_left_;
};

void ListType(const AvroType& type, std::vector<std::string>& steps, std::vector<FieldPath>& paths,
              size_t& steps_left) {
  if (steps_left == 0 || steps.size() > kMaxListedDepth || type.kind == Kind::kNull) return;
  --steps_left;
  if (type.kind < Kind::kRecord) paths.push_back(FieldPath::Of(steps));
  if (type.kind != Kind::kRecord && type.kind != Kind::kUnion) return;
  for (const AvroType::Part& part : type.parts) {
    if (type.kind == Kind::kRecord) steps.push_back(part.names[0]);
    ListType(*part.type, steps, paths, steps_left);
    if (type.kind == Kind::kRecord) steps.pop_back();
  }
}

class AvroReader final : public Reader {
 public:
  AvroReader(const SchemaTexts& schemas, const FieldTable& fields)
      : schema_(schemas), root_(Branch::Of(fields)), texts_(fields.Fields().size()) {}

  std::optional<Fault> Read(std::string_view bytes, Record& record) override {
    record.values.assign(texts_.size(), {});
    if (Walk(bytes, record, texts_).Whole(schema_.Root(), root_)) return std::nullopt;
    return Fault{.value = "it does not follow its Avro schema, or is nested over 64 deep"};
  }

  std::vector<FieldPath> List(std::string_view /*bytes*/) override {
    std::vector<std::string> steps;
    std::vector<FieldPath> paths;
    size_t steps_left = 2 * kMaxListedFields;
    ListType(schema_.Root(), steps, paths, steps_left);
    return paths;
  }

 private:
  AvroSchema schema_;
  Branch root_;
  std::vector<ValueText> texts_;
};

}  // namespace

std::unique_ptr<Reader> MakeAvroReader(const SchemaTexts& schemas, const FieldTable& fields) {
  return std::make_unique<AvroReader>(schemas, fields);
}

}  // namespace cutoffd
