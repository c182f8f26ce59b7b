#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "core/window/cells.h"

namespace cutoffd {

// Changes to cells, gathered until they are packed. Every event makes several, so the usual
// unweighted ones go into a table of small slots, which stays in the processor's cache.
class CellChanges {
 public:
  void Add(uint64_t code, const Tally& change) {
    if (change.extra_weight == 0 && change.extra_square == 0) [[likely]] {
      Narrow& sum = narrow_[code];
      if (int64_t amount = 0; !__builtin_add_overflow(sum.amount, change.amount, &amount)) {
        sum = {sum.events + change.events, amount};
        return;
      }
    }
    wide_[code] += change;
  }
  // Empties `other`.
  void Absorb(CellChanges& other);

  [[nodiscard]] size_t Size() const { return narrow_.size() + wide_.size(); }
  // Empties this. The changes ascend by code, and a code may come twice.
  [[nodiscard]] std::vector<CellTally> TakeSorted();

 private:
  struct Narrow {
    int64_t events = 0;
    int64_t amount = 0;
  };

  absl::flat_hash_map<uint64_t, Narrow> narrow_;
  absl::flat_hash_map<uint64_t, Tally> wide_;
};

}  // namespace cutoffd
