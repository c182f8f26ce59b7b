#include "daemon/store/entry_map.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cutoffd {

void EntryMap::Clear() {
  const size_t size = offsets_.size();
  offsets_.clear();
  offsets_.reserve(size);
  entries_.clear();
}

std::vector<EntryMap::Slot> EntryMap::Sorted() const {
  // Keys are uniform, so their top bits deal them into buckets of a few each.
  const auto bits = static_cast<unsigned>(std::bit_width(offsets_.size() / 8));
  const auto bucket = [&](const Key& key) { return uint64_t{key.words[0]} << bits >> 32U; };
  std::vector<uint32_t> starts((size_t{1} << bits) + 1);
  for (const auto& [key, offset] : offsets_) ++starts[bucket(key)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Slot> slots(offsets_.size());
  for (const auto& [key, offset] : offsets_) slots[--starts[bucket(key)]] = {key, offset};
  for (size_t i = 1; i < starts.size(); ++i) {
    std::sort(slots.begin() + starts[i - 1], slots.begin() + starts[i],
              [](const Slot& a, const Slot& b) { return a.first < b.first; });
  }
  return slots;
}

}  // namespace cutoffd
