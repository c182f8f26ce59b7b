#include "daemon/decode/avro.h"

#include <algorithm>

#include "daemon/decode/avro_schema.h"
#include "daemon/decode/field_tree.h"
#include "daemon/decode/wire.h"

namespace cutoffd {
namespace {

using Kind = AvroType::Kind;
using Logical = AvroType::Logical;

FieldValue OfInteger(int64_t number, Logical logical) {
  switch (logical) {
    case Logical::kDate:
      return FieldValue::LocalTime(number, kDay);
    case Logical::kLocalMillis:
      return FieldValue::LocalTime(number, std::chrono::milliseconds(1));
    case Logical::kLocalMicros:
      return FieldValue::LocalTime(number, std::chrono::microseconds(1));
    case Logical::kLocalNanos:
      return FieldValue::LocalTime(number / 1000, std::chrono::microseconds(1));
    default:
      return FieldValue::Number(number);
  }
}

FieldValue OfBytes(std::string_view bytes, const AvroType& type) {
  if (type.logical == Logical::kDecimal) return FieldValue::Decimal(bytes, type.scale);
  return type.logical == Logical::kUuid ? FieldValue::Uuid(bytes) : FieldValue(bytes);
}

// One walk over one record. A null branch means that the value is only passed over.
class Walk {
 public:
  Walk(std::string_view bytes, Record& record)
      : in_(bytes), record_(&record), steps_left_(1000 + 64 * bytes.size()) {}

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
    FieldValue* wanted =
        branch != nullptr && branch->slot ? &record_->values[*branch->slot] : nullptr;
    if (type.kind == Kind::kRecord) {
      for (const AvroType::Part& field : type.parts)
        Value(*field.type, BranchOf(field, branch), depth + 1);
    } else if (type.kind == Kind::kArray || type.kind == Kind::kMap) {
      Items(type, branch, depth);
    } else {
      return Scalar(type, wanted);
    }
    if (wanted != nullptr) *wanted = FieldValue::Nested();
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

  void Scalar(const AvroType& type, FieldValue* wanted) {
    // A value that is only passed over is read, but not made.
    const auto keep = [&](auto read, auto make) {
      if (wanted != nullptr) *wanted = make(read);
    };
    const auto number = [](auto read) { return FieldValue::Number(read); };
    switch (type.kind) {
      case Kind::kBoolean:
        return keep(in_.Fixed<uint8_t>() != 0, FieldValue::Boolean);
      case Kind::kFloat:
        return keep(in_.Fixed<float>(), number);
      case Kind::kDouble:
        return keep(in_.Fixed<double>(), number);
      case Kind::kInt:
      case Kind::kLong:
        return keep(in_.Zigzag(), [&](int64_t read) { return OfInteger(read, type.logical); });
      case Kind::kEnum:
        return keep(Choice(type), [](const AvroType::Part* symbol) {
          return symbol != nullptr ? FieldValue(symbol->names[0]) : FieldValue();
        });
      case Kind::kString:
        return keep(in_.Take(in_.Zigzag()), [](std::string_view read) { return FieldValue(read); });
      case Kind::kBytes:
      case Kind::kFixed:
        return keep(in_.Take(type.kind == Kind::kFixed ? type.size : in_.Zigzag()),
                    [&](std::string_view read) { return OfBytes(read, type); });
      default:
        if (wanted != nullptr) *wanted = FieldValue();
    }
  }

  Wire in_;
  Record* record_;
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
      : schema_(schemas), root_(Branch::Of(fields)), slots_(fields.Fields().size()) {}

  std::optional<Fault> Read(std::string_view bytes, Record& record) override {
    record.Clear(slots_);
    if (Walk(bytes, record).Whole(schema_.Root(), root_)) return std::nullopt;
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
  size_t slots_;
};

}  // namespace

std::unique_ptr<Reader> MakeAvroReader(const SchemaTexts& schemas, const FieldTable& fields) {
  return std::make_unique<AvroReader>(schemas, fields);
}

}  // namespace cutoffd
