#include "daemon/decode/value_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/bytes.h"

namespace cutoffd {

std::string_view ValueText::Decimal(std::string_view bytes, int64_t scale) {
  constexpr std::string_view kTooLong = "(a decimal of over 38 digits)";
  const bool negative = !bytes.empty() && static_cast<signed char>(bytes[0]) < 0;
  while (bytes.size() > sizeof(Int128) && bytes[0] == (negative ? '\xff' : '\0'))
    bytes.remove_prefix(1);
  if (bytes.size() > sizeof(Int128) || scale < -38 || scale > 38) return kTooLong;
  __uint128_t bits = negative ? ~__uint128_t{0} : 0;
  for (const char byte : bytes) bits = bits << 8U | static_cast<uint8_t>(byte);
  // An id may be a decimal, and must be spelled as an integer would be.
  char* end = scale == 0 ? fmt::format_to(room_.data(), "{}", static_cast<Int128>(bits))
                         : fmt::format_to(room_.data(), "{}e{}", static_cast<Int128>(bits), -scale);
  return {room_.data(), end};
}

std::string_view ValueText::Uuid(std::string_view bytes) {
  char* end = room_.data();
  for (size_t i = 0; i < std::min<size_t>(bytes.size(), 16); ++i) {
    end = fmt::format_to(end, "{}{:02x}", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                         static_cast<uint8_t>(bytes[i]));
  }
  return {room_.data(), end};
}

std::string_view ValueText::LocalTime(int64_t count, Duration unit) {
  if (count < 0 || count > kLatestTime.time_since_epoch() / unit) return "(a time out of range)";
  const Duration since = count * unit;
  const std::string text = FormatTime(Time(since));
  const bool is_date = unit == kDay;
  return {room_.data(),
          is_date ? fmt::format_to(room_.data(), "{:.10}", text)
                  : fmt::format_to(room_.data(), "{:.19}.{:06}", text, since.count() % 1'000'000)};
}

}  // namespace cutoffd
