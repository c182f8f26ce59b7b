#include "core/window/changes.h"

#include <algorithm>
#include <utility>

namespace cutoffd {

void CellChanges::Absorb(CellChanges& other) {
  if (Size() < other.Size()) std::swap(*this, other);
  for (const auto& [code, sum] : other.narrow_)
    Add(code, {.events = sum.events, .amount = sum.amount});
  for (const auto& [code, tally] : other.wide_) wide_[code] += tally;
  other = {};
}

std::vector<CellTally> CellChanges::TakeSorted() {
  constexpr auto kCode = [](const auto& cell) { return cell.first; };
  std::vector<std::pair<uint64_t, Narrow>> narrow(narrow_.begin(), narrow_.end());
  std::ranges::sort(narrow, {}, kCode);
  std::vector<CellTally> cells;
  cells.reserve(Size());
  for (const auto& [code, sum] : narrow) {
    if (sum.events == 0 && sum.amount == 0) continue;
    cells.push_back({code, {.events = sum.events, .amount = sum.amount}});
  }
  if (!wide_.empty()) {
    for (const auto& [code, tally] : wide_) cells.push_back({code, tally});
    std::ranges::sort(cells, {}, &CellTally::code);
  }
  *this = {};
  return cells;
}

}  // namespace cutoffd
