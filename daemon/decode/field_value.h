#pragma once

#include <absl/time/time.h>

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/number.h"
#include "core/base/time.h"

namespace cutoffd {

// The text of an object or an array. It is not UTF-8, so no value in a config equals it.
inline constexpr std::string_view kNestedText = "\xff(nested)";

// Where the text of a binary value is written. The longest is a decimal's, of 44 bytes.
using TextBuffer = std::array<char, 48>;

// One field of a record, in the type that its format gave it. It borrows the record's bytes.
//
// A value means the same in every format: as a number or a time, it is exactly what its text would
// be in JSON. JSON and CSV give their numbers as text, so that ids of any length survive.
class FieldValue {
 public:
  // Missing, null, empty text and NaN are all the same.
  FieldValue() = default;
  explicit FieldValue(std::string_view text) : value_(text) {}

  [[nodiscard]] static FieldValue Nested() { return Holding(NestedValue()); }
  [[nodiscard]] static FieldValue Boolean(bool value) { return Holding(value); }
  [[nodiscard]] static FieldValue Number(std::signed_integral auto number) {
    return Holding(int64_t{number});
  }
  [[nodiscard]] static FieldValue Number(std::unsigned_integral auto number) {
    return Holding(uint64_t{number});
  }
  [[nodiscard]] static FieldValue Number(std::floating_point auto number) {
    return std::isnan(number) ? FieldValue() : Holding(number);
  }
  // A big-endian integer in two's complement, over 10 to the power of `scale`.
  [[nodiscard]] static FieldValue Decimal(std::string_view bytes, int64_t scale);
  [[nodiscard]] static FieldValue Uuid(std::string_view bytes) { return Holding(UuidValue{bytes}); }
  // Units since 1970 on a clock in no stated zone. With a unit of a day, it is a date.
  [[nodiscard]] static FieldValue LocalTime(int64_t count, Duration unit);

  // For the readers' inner loops, where assigning a whole value would cost more.
  void SetText(std::string_view text) { value_.emplace<std::string_view>(text); }

  [[nodiscard]] bool IsMissing() const { return IfText() != nullptr && IfText()->empty(); }
  [[nodiscard]] bool IsNested() const { return std::holds_alternative<NestedValue>(value_); }
  // Null unless it came as text, or is missing.
  [[nodiscard]] const std::string_view* IfText() const {
    return std::get_if<std::string_view>(&value_);
  }

  // Ids are hashed, and segment values stored, in this form, so it must never change.
  [[nodiscard]] std::string_view AsText(TextBuffer& buffer) const {
    return IfText() != nullptr ? *IfText() : BinaryAsText(buffer);
  }
  [[nodiscard]] std::string ToString() const;
  // Always finite. A 32-bit float counts as its shortest decimal, so that 0.05 is still 0.05.
  [[nodiscard]] std::optional<double> AsNumber() const {
    const double number =
        IfText() != nullptr ? ParseNumberOrNan(*IfText()) : BinaryAsNumber().value_or(NAN);
    if (std::isnan(number)) return std::nullopt;
    return number;
  }
  // By the rules of ParseTimestamp.
  [[nodiscard]] std::optional<Time> AsTime(absl::TimeZone zone) const;

 private:
  struct NestedValue {};
  struct DecimalValue {
    __int128_t digits;
    int exponent;
  };
  struct UuidValue {
    std::string_view bytes;
  };
  struct LocalTimeValue {
    Duration since_epoch;
    bool is_date;
  };
  struct TextWriter;

  template <typename T>
  static FieldValue Holding(T held) {
    FieldValue value;
    value.value_.emplace<T>(held);
    return value;
  }

  [[nodiscard]] std::string_view BinaryAsText(TextBuffer& buffer) const;
  [[nodiscard]] std::optional<double> BinaryAsNumber() const;
  // None unless it is a binary number whose text is an integer of 64 bits.
  [[nodiscard]] std::optional<int64_t> BinaryAsInteger() const;

  std::variant<std::string_view, NestedValue, bool, int64_t, uint64_t, float, double, DecimalValue,
               UuidValue, LocalTimeValue>
      value_;
};

}  // namespace cutoffd
