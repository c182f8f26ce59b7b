#include "daemon/decode/protobuf_value.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>

namespace cutoffd::proto {

WellKnownType WellKnownTypeOf(const Field& field) {
  if (field.type() != Field::TYPE_MESSAGE) return WellKnownType::kNone;
  const std::string& name = field.message_type()->full_name();
  if (name == "google.protobuf.Timestamp") return WellKnownType::kTimestamp;
  if (name == "google.type.Money") return WellKnownType::kMoney;
  if (name == "confluent.type.Decimal") return WellKnownType::kDecimal;
  return field.message_type()->file()->name() == "google/protobuf/wrappers.proto"
             ? WellKnownType::kWrapper
             : WellKnownType::kNone;
}

uint64_t WireTypeOf(const Field& field) {
  switch (field.type()) {
    case Field::TYPE_DOUBLE:
    case Field::TYPE_FIXED64:
    case Field::TYPE_SFIXED64:
      return kFixed64;
    case Field::TYPE_FLOAT:
    case Field::TYPE_FIXED32:
    case Field::TYPE_SFIXED32:
      return kFixed32;
    case Field::TYPE_STRING:
    case Field::TYPE_BYTES:
    case Field::TYPE_MESSAGE:
      return kDelimited;
    default:
      return kVarint;
  }
}

std::string_view Member(std::string_view message, uint64_t number) {
  std::string_view found;
  for (Wire in(message); !in.Done();) {
    const uint64_t tag = in.Varint();
    const std::string_view value = TakeValue(in, tag & 7U);
    if (tag >> 3U == number) found = value;
  }
  return found;
}

FieldValue ScalarValue(const Field& field, std::string_view bytes) {
  Wire in(bytes);
  switch (field.type()) {
    case Field::TYPE_DOUBLE:
      return FieldValue::Number(in.Fixed<double>());
    case Field::TYPE_FLOAT:
      return FieldValue::Number(in.Fixed<float>());
    case Field::TYPE_FIXED64:
      return FieldValue::Number(in.Fixed<uint64_t>());
    case Field::TYPE_SFIXED64:
      return FieldValue::Number(in.Fixed<int64_t>());
    case Field::TYPE_FIXED32:
      return FieldValue::Number(in.Fixed<uint32_t>());
    case Field::TYPE_SFIXED32:
      return FieldValue::Number(in.Fixed<int32_t>());
    case Field::TYPE_INT32:
      return FieldValue::Number(static_cast<int32_t>(in.Varint()));
    case Field::TYPE_INT64:
      return FieldValue::Number(static_cast<int64_t>(in.Varint()));
    case Field::TYPE_UINT32:
    case Field::TYPE_UINT64:
      return FieldValue::Number(in.Varint());
    case Field::TYPE_SINT32:
    case Field::TYPE_SINT64:
      return FieldValue::Number(in.Zigzag());
    case Field::TYPE_BOOL:
      return FieldValue::Boolean(in.Varint() != 0);
    case Field::TYPE_ENUM: {
      const auto number = static_cast<int>(in.Varint());
      const auto* value = field.enum_type()->FindValueByNumber(number);
      return value != nullptr ? FieldValue(value->name()) : FieldValue::Number(number);
    }
    default:
      return FieldValue(bytes);
  }
}

FieldValue MessageValue(WellKnownType known, const Field& field, std::string_view bytes) {
  const auto number = [&](uint64_t of) {
    return static_cast<int64_t>(Wire(Member(bytes, of)).Varint());
  };
  switch (known) {
    case WellKnownType::kTimestamp:
      return FieldValue::Number(std::clamp<int64_t>(number(1), -1, int64_t{1} << 40U) * 1'000'000 +
                                static_cast<int32_t>(number(2)) / 1000);
    case WellKnownType::kMoney:
      return FieldValue::Number(static_cast<double>(number(2)) +
                                static_cast<double>(number(3)) / 1e9);
    case WellKnownType::kDecimal:
      return FieldValue::Decimal(Member(bytes, 1), static_cast<int32_t>(number(3)));
    case WellKnownType::kWrapper:
      return ScalarValue(*field.message_type()->field(0), Member(bytes, 1));
    default:
      return FieldValue::Nested();
  }
}

}  // namespace cutoffd::proto
