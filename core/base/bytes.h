#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/base/invariant.h"

// The primitives of entries and histograms, which are too many to carry tags; see
// docs/state-format.md.
namespace cutoffd {

using Int128 = __int128_t;

// Appends to a string, or anything else with push_back, that must outlive it.
template <typename Bytes>
class BasicByteWriter {
 public:
  explicit BasicByteWriter(Bytes& out) : out_(&out) {}

  void Unsigned(uint64_t value) { Varint(value); }
  void Signed(Int128 value) {
    const auto doubled = static_cast<__uint128_t>(value) << 1U;
    Varint(value < 0 ? ~doubled : doubled);
  }
  // Big-endian, so that keys sort by value.
  void Fixed(uint64_t value, unsigned bytes) {
    while (bytes-- > 0) out_->push_back(static_cast<char>(value >> (8 * bytes)));
  }
  void Text(std::string_view text) {
    Unsigned(text.size());
    out_->append(text);
  }

 private:
  void Varint(auto value) {
    for (; value >= 0x80; value >>= 7U) out_->push_back(static_cast<char>(value | 0x80U));
    out_->push_back(static_cast<char>(value));
  }

  Bytes* out_;
};

using ByteWriter = BasicByteWriter<std::string>;

// Reads what ByteWriter wrote. Reading past the end breaks an invariant.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool Done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view Rest() const { return rest_; }

  template <typename T = uint64_t>
  T Unsigned() {
    return static_cast<T>(Varint<uint64_t>());
  }
  template <typename T = int64_t>
  T Signed() {
    const auto zigzag = Varint<std::conditional_t<sizeof(T) <= 8, uint64_t, __uint128_t>>();
    return static_cast<T>((zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U);
  }
  template <typename T = uint64_t>
  T Fixed(unsigned bytes) {
    uint64_t value = 0;
    for (const char byte : Take(bytes)) value = value << 8U | static_cast<uint8_t>(byte);
    return static_cast<T>(value);
  }
  std::string_view Text() { return Take(Unsigned()); }

 private:
  std::string_view Take(size_t size) {
    Invariant(size <= rest_.size(), "stored records are whole");
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }
  template <typename T>
  T Varint() {
    // Most numbers end within eight bytes, which need no check each.
    if (rest_.size() >= 8) [[likely]] {
      uint64_t small = 0;
#pragma GCC unroll 8
      for (unsigned i = 0; i < 8; ++i) {
        const auto byte = static_cast<uint8_t>(rest_[i]);
        small |= uint64_t{byte & 0x7FU} << 7 * i;
        if (byte >= 0x80) continue;
        rest_.remove_prefix(i + 1);
        return small;
      }
    }
    T value = 0;
    for (unsigned shift = 0;; shift += 7) {
      Invariant(shift < 8 * sizeof(T), "stored numbers fit their type");
      const auto byte = static_cast<uint8_t>(Take(1)[0]);
      value |= static_cast<T>(byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
  }

  std::string_view rest_;
};

}  // namespace cutoffd
