#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "core/series/cells.h"

namespace cutoffd {

// Changes to cells, gathered until they are packed. Every event makes several, so they are summed
// in a table that finds a cell in one cache line, where a general hash map needs two.
class CellBuffer {
 public:
  void Add(uint64_t code, const Tally& change) {
    if (2 * used_ >= slots_.size()) Grow();
    Slot& slot = SlotFor(code);
    int64_t amount = 0;
    if (__builtin_add_overflow(slot.amount, change.amount, &amount) || change.extra_weight != 0 ||
        change.extra_square != 0) [[unlikely]] {
      wide_[code] += change;
      return;
    }
    used_ += slot.code == kFree ? 1 : 0;
    slot = {code, slot.events + change.events, amount};
  }
  void Prefetch(uint64_t code) const {
    if (!slots_.empty()) __builtin_prefetch(&slots_[Home(code)], 1);
  }
  // Empties `other`.
  void Absorb(CellBuffer& other);

  [[nodiscard]] size_t Size() const { return used_ + wide_.size(); }
  // Empties this. The changes ascend by code, and a code may come twice.
  [[nodiscard]] std::vector<CellTally> TakeSorted();

 private:
  static constexpr uint64_t kFree = ~uint64_t{0};

  struct Slot {
    uint64_t code = kFree;
    int64_t events = 0;
    int64_t amount = 0;
  };

  // Fibonacci hashing.
  [[nodiscard]] size_t Home(uint64_t code) const { return code * 0x9E37'79B9'7F4A'7C15U >> shift_; }
  // The code's slot, or the free one that it would take.
  Slot& SlotFor(uint64_t code) {
    size_t place = Home(code);
    while (slots_[place].code != code && slots_[place].code != kFree) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return slots_[place];
  }
  void Grow();

  std::vector<Slot> slots_;  // As many as a power of two, at most half of them used.
  unsigned shift_ = 0;
  size_t used_ = 0;
  absl::flat_hash_map<uint64_t, Tally> wide_;  // Weighted changes, and amounts beyond 64 bits.
};

}  // namespace cutoffd
