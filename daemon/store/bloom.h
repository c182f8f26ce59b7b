#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/model/event.h"
#include "daemon/store/prefetch.h"

namespace cutoffd {

// A Bloom filter of 12 bits a key, which wrongly says "maybe" about once in 240 times. A key lives
// in one cache line, and lines are in the order of keys, so adding sorted keys is sequential.
class Bloom {
 public:
  // A key's bit in each word of its line. The same for every filter.
  struct alignas(64) Line {
    std::array<uint64_t, 8> words{};
  };

  explicit Bloom(uint64_t capacity);
  explicit Bloom(std::string_view stored);

  [[nodiscard]] static Line BitsOf(const Key& key) {
    Line bits;
    uint64_t hash = key.Low();
    for (uint64_t& word : bits.words) {
      word = uint64_t{1} << (hash & 63U);
      hash >>= 6U;
    }
    return bits;
  }

  void Add(const Key& key);
  [[nodiscard]] bool MayHold(const Key& key, const Line& bits) const {
    const Line& line = lines_[LineOf(key)];
    uint64_t missing = 0;
    for (size_t i = 0; i < bits.words.size(); ++i) missing |= bits.words[i] & ~line.words[i];
    return missing == 0;
  }
  void Prefetch(const Key& key) const {
    __builtin_prefetch(&lines_[LineOf(key)]);
    KeepPrefetches();
  }

  [[nodiscard]] std::string_view Bytes() const;

 private:
  [[nodiscard]] size_t LineOf(const Key& key) const { return key.words[0] * lines_.size() >> 32U; }

  std::vector<Line> lines_;
};

}  // namespace cutoffd
