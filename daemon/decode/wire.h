#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace cutoffd {

// The primitives of Avro and Protobuf, from bytes that may be anything. Once a read has failed, all
// give nothing.
class Wire {
 public:
  explicit Wire(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool Done() const { return rest_.empty(); }
  [[nodiscard]] bool Failed() const { return failed_; }
  [[nodiscard]] std::string_view Rest() const { return rest_; }
  void Fail() {
    failed_ = true;
    rest_ = {};
  }

  std::string_view Take(uint64_t size) {
    if (size > rest_.size()) [[unlikely]] {
      Fail();
      return {};
    }
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  uint64_t Varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<uint8_t>(rest_[0]);
      rest_.remove_prefix(1);
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    Fail();
    return 0;
  }

  int64_t Zigzag() {
    const uint64_t value = Varint();
    return static_cast<int64_t>(value >> 1U ^ -(value & 1U));
  }

  // Little-endian.
  template <typename T>
  T Fixed() {
    T value{};
    if (const std::string_view bytes = Take(sizeof(T)); !bytes.empty())
      std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
  }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace cutoffd
