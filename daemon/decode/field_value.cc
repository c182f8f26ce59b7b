#include "daemon/decode/field_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/base/bytes.h"
#include "core/base/timestamp.h"

namespace cutoffd {
namespace {

constexpr int64_t kMaxDecimalDigits = 38;  // As many as 128 bits always hold.
constexpr size_t kUuidBytes = 16;

// All the powers of ten that a double holds exactly.
constexpr std::array kPowersOfTen = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
constexpr Int128 kMaxExactInteger = Int128{1} << std::numeric_limits<double>::digits;

// `digits` times 10 to the `exponent`, if one operation on exact operands gives it. The result is
// then correctly rounded, as a parser's is. This is known as Clinger's fast path.
std::optional<double> ScaleExactly(Int128 digits, int exponent) {
  if (exponent == 0) return static_cast<double>(digits);
  if (digits > kMaxExactInteger || digits < -kMaxExactInteger ||
      std::abs(exponent) >= std::ssize(kPowersOfTen))
    return std::nullopt;
  const auto exact = static_cast<double>(static_cast<int64_t>(digits));
  return exponent < 0 ? exact / kPowersOfTen[-exponent] : exact * kPowersOfTen[exponent];
}

// The fewest digits that tell a finite number's magnitude from its neighbours, and their exponent.
auto ShortestDecimal(std::floating_point auto number) {
  return fmt::detail::dragonbox::to_decimal(std::abs(number));
}

// std::to_chars writes a whole number out, with its exact digits, unless an exponent is shorter. A
// point and "e+NN" take five characters, so that is from six trailing zeros on.
bool IsWrittenAsInteger(int shortest_exponent) {
  constexpr int kMostTrailingZeros = 5;
  return shortest_exponent >= 0 && shortest_exponent <= kMostTrailingZeros;
}

std::optional<double> WidenByDigits(float number) {
  if (!std::isfinite(number)) return std::nullopt;
  const auto [digits, exponent] = ShortestDecimal(number);
  if (IsWrittenAsInteger(exponent)) return number;
  const std::optional<double> magnitude = ScaleExactly(digits, exponent);
  return magnitude && number < 0 ? -*magnitude : magnitude;
}

std::optional<int64_t> IntegerWritten(std::floating_point auto number) {
  if (std::abs(number) >= 0x1p63 || !IsWrittenAsInteger(ShortestDecimal(number).exponent))
    return std::nullopt;
  return static_cast<int64_t>(number);
}

std::optional<int64_t> Narrow(Int128 number) {
  const auto narrow = static_cast<int64_t>(number);
  return narrow == number ? std::optional(narrow) : std::nullopt;
}

}  // namespace

// Writes each type as JSON would have it.
struct FieldValue::TextWriter {
  TextBuffer* buffer;

  [[nodiscard]] std::string_view Until(const char* end) const { return {buffer->data(), end}; }

  std::string_view operator()(std::string_view text) const { return text; }
  std::string_view operator()(NestedValue /*nested*/) const { return kNestedText; }
  std::string_view operator()(bool value) const { return value ? "true" : "false"; }
  std::string_view operator()(auto number) const {
    return Until(std::to_chars(buffer->begin(), buffer->end(), number).ptr);
  }
  std::string_view operator()(DecimalValue decimal) const {
    char* end = fmt::format_to(buffer->data(), "{}", decimal.digits);
    // An id may be a decimal, and must be spelled as an integer would be.
    return Until(decimal.exponent == 0 ? end : fmt::format_to(end, "e{}", decimal.exponent));
  }
  std::string_view operator()(UuidValue uuid) const {
    char* end = buffer->data();
    for (size_t i = 0; i < std::min(uuid.bytes.size(), kUuidBytes); ++i) {
      const bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
      end = fmt::format_to(end, "{}{:02x}", starts_group ? "-" : "",
                           static_cast<uint8_t>(uuid.bytes[i]));
    }
    return Until(end);
  }
  // In ISO 8601, with no offset.
  std::string_view operator()(LocalTimeValue local) const {
    const std::string text = FormatTime(Time(local.since_epoch));
    const Duration fraction = local.since_epoch % std::chrono::seconds(1);
    return Until(local.is_date
                     ? fmt::format_to(buffer->data(), "{:.10}", text)
                     : fmt::format_to(buffer->data(), "{:.19}.{:06}", text, fraction.count()));
  }
};

FieldValue FieldValue::Decimal(std::string_view bytes, int64_t scale) {
  const bool negative = !bytes.empty() && static_cast<signed char>(bytes[0]) < 0;
  while (bytes.size() > sizeof(Int128) && bytes[0] == (negative ? '\xff' : '\0'))
    bytes.remove_prefix(1);
  if (bytes.size() > sizeof(Int128) || scale < -kMaxDecimalDigits || scale > kMaxDecimalDigits)
    return FieldValue("(a decimal of over 38 digits)");
  __uint128_t bits = negative ? ~__uint128_t{0} : 0;
  for (const char byte : bytes) bits = bits << 8U | static_cast<uint8_t>(byte);
  return Holding(DecimalValue{static_cast<Int128>(bits), static_cast<int>(-scale)});
}

FieldValue FieldValue::LocalTime(int64_t count, Duration unit) {
  if (count < 0 || count > kLatestTime.time_since_epoch() / unit)
    return FieldValue("(a time out of range)");
  return Holding(LocalTimeValue{count * unit, unit == kDay});
}

std::string FieldValue::ToString() const {
  TextBuffer buffer;
  return std::string(AsText(buffer));
}

std::optional<Time> FieldValue::AsTime(absl::TimeZone zone) const {
  if (const std::string_view* text = IfText()) return ParseTimestamp(*text, zone);
  if (const auto* local = std::get_if<LocalTimeValue>(&value_))
    return FromLocalTime(local->since_epoch, zone);
  if (const std::optional<int64_t> integer = BinaryAsInteger()) return FromUnixTime(*integer);
  const std::optional<double> number = BinaryAsNumber();
  return number ? FromUnixTime(*number) : std::nullopt;
}

std::string_view FieldValue::BinaryAsText(TextBuffer& buffer) const {
  return std::visit(TextWriter{&buffer}, value_);
}

std::optional<double> FieldValue::BinaryAsNumber() const {
  if (const auto* number = std::get_if<double>(&value_))
    return std::isfinite(*number) ? std::optional(*number) : std::nullopt;
  if (const auto* number = std::get_if<int64_t>(&value_)) return static_cast<double>(*number);
  if (const auto* number = std::get_if<uint64_t>(&value_)) return static_cast<double>(*number);
  std::optional<double> scaled;
  if (const auto* number = std::get_if<float>(&value_)) scaled = WidenByDigits(*number);
  if (const auto* decimal = std::get_if<DecimalValue>(&value_))
    scaled = ScaleExactly(decimal->digits, decimal->exponent);
  if (scaled) return scaled;
  // Rounding what is left, such as 16 digits or more, takes all the machinery of a parser.
  TextBuffer buffer;
  return ParseNumber(BinaryAsText(buffer));
}

std::optional<int64_t> FieldValue::BinaryAsInteger() const {
  if (const auto* number = std::get_if<int64_t>(&value_)) return *number;
  if (const auto* number = std::get_if<uint64_t>(&value_)) return Narrow(*number);
  if (const auto* number = std::get_if<double>(&value_)) return IntegerWritten(*number);
  if (const auto* number = std::get_if<float>(&value_)) return IntegerWritten(*number);
  const auto* decimal = std::get_if<DecimalValue>(&value_);
  return decimal != nullptr && decimal->exponent == 0 ? Narrow(decimal->digits) : std::nullopt;
}

}  // namespace cutoffd
