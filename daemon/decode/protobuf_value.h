#pragma once

#include <cstdint>
#include <string_view>

#include "daemon/decode/field_value.h"
#include "daemon/decode/wire.h"

namespace google::protobuf {
class FieldDescriptor;
}

// Single values of Protobuf's wire format.
namespace cutoffd::proto {

using Field = google::protobuf::FieldDescriptor;

inline constexpr uint64_t kVarint = 0;
inline constexpr uint64_t kFixed64 = 1;
inline constexpr uint64_t kDelimited = 2;
inline constexpr uint64_t kFixed32 = 5;

[[nodiscard]] uint64_t WireTypeOf(const Field& field);

// Passes a value, and gives its bytes without any length.
inline std::string_view TakeValue(Wire& in, uint64_t wire_type) {
  const std::string_view rest = in.Rest();
  switch (wire_type) {
    case kVarint:
      in.Varint();
      return rest.substr(0, rest.size() - in.Rest().size());
    case kFixed64:
      return in.Take(8);
    case kFixed32:
      return in.Take(4);
    case kDelimited:
      return in.Take(in.Varint());
    default:
      in.Fail();
      return {};
  }
}

// The last value of a field, in a message with few.
[[nodiscard]] std::string_view Member(std::string_view message, uint64_t number);

// No bytes are a zero.
[[nodiscard]] FieldValue ScalarValue(const Field& field, std::string_view bytes);

// Messages that stand for one value.
enum class WellKnownType : uint8_t { kNone, kTimestamp, kMoney, kDecimal, kWrapper };

[[nodiscard]] WellKnownType WellKnownTypeOf(const Field& field);
[[nodiscard]] FieldValue MessageValue(WellKnownType known, const Field& field,
                                      std::string_view bytes);

}  // namespace cutoffd::proto
