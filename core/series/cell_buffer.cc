#include "core/series/cell_buffer.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace cutoffd {

void CellBuffer::Grow() {
  constexpr size_t kFirstSize = 16;
  // Up to here it grows fourfold, since rehashing costs more than the spare memory does.
  constexpr size_t kSmallSize = 16384;
  const size_t size = std::max(kFirstSize, (slots_.size() < kSmallSize ? 4 : 2) * slots_.size());
  shift_ = 64 - std::countr_zero(size);
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
    if (slot.code != kFree) SlotFor(slot.code) = slot;
  }
}

void CellBuffer::Absorb(CellBuffer& other) {
  if (used_ < other.used_) std::swap(*this, other);
  // Slots come in the order of their hashes. Growing meanwhile would pile them up at one end.
  while (2 * (used_ + other.used_) > slots_.size()) Grow();
  for (const Slot& slot : other.slots_) {
    if (slot.code != kFree) Add(slot.code, {.events = slot.events, .amount = slot.amount});
  }
  for (const auto& [code, tally] : other.wide_) wide_[code] += tally;
  other = {};
}

std::vector<CellTally> CellBuffer::TakeSorted() {
  std::erase_if(slots_, [](const Slot& slot) { return slot.events == 0 && slot.amount == 0; });
  boost::sort::pdqsort_branchless(slots_.begin(), slots_.end(),
                                  [](const Slot& a, const Slot& b) { return a.code < b.code; });
  std::vector<CellTally> cells;
  cells.reserve(Size());
  for (const Slot& slot : slots_) {
    cells.push_back({slot.code, {.events = slot.events, .amount = slot.amount}});
  }
  if (!wide_.empty()) {
    for (const auto& [code, tally] : wide_) cells.push_back({code, tally});
    std::ranges::sort(cells, {}, &CellTally::code);
  }
  *this = {};
  return cells;
}

}  // namespace cutoffd
