#include "core/window/cells.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace cutoffd {
namespace {

Int128 TimesWeight(int64_t value, int64_t weight) {
  return (Int128{value} * weight + kWeightUnit / 2) / kWeightUnit;
}

}  // namespace

Tally Tally::Of(const Scored& score) {
  if (score.weight == kWeightUnit) return {.events = 1, .amount = score.amount};
  return {.events = 1,
          .extra_weight = score.weight - kWeightUnit,
          .extra_square = TimesWeight(score.weight, score.weight) - kWeightUnit,
          .amount = TimesWeight(score.amount, score.weight)};
}

Mass Tally::ToMass() const {
  if (extra_weight == 0 && extra_square == 0 && amount == static_cast<int64_t>(amount)) [[likely]] {
    const auto count = static_cast<double>(events);
    return {count, count, static_cast<double>(static_cast<int64_t>(amount)) / kAmountUnit};
  }
  const Int128 weight = Int128{events} * kWeightUnit + extra_weight;
  // Whole and fraction apart, so that whole weights stay exact beyond 2^53 units.
  const Int128 whole = weight / kWeightUnit;
  return {static_cast<double>(whole) + static_cast<double>(weight % kWeightUnit) / kWeightUnit,
          static_cast<double>(Int128{events} * kWeightUnit + extra_square) / kWeightUnit,
          static_cast<double>(amount) / kAmountUnit};
}

void PackRun(std::span<const CellTally> cells, std::string& out) {
  ByteWriter writer(out);
  writer.Unsigned(cells.size());
  uint64_t last = 0;
  for (const auto& [code, tally] : cells) {
    const bool weighted = tally.extra_weight != 0 || tally.extra_square != 0;
    writer.Unsigned((code - last) << 2U | (weighted ? kWeighted : 0) |
                    (tally.amount != 0 ? kHasAmount : 0));
    writer.Signed(tally.events);
    if (weighted) {
      writer.Signed(tally.extra_weight);
      writer.Signed(tally.extra_square);
    }
    if (tally.amount != 0) writer.Signed(tally.amount);
    last = code;
  }
}

std::vector<CellTally> SumPacked(std::span<const std::string_view> histograms) {
  absl::flat_hash_map<uint64_t, uint32_t> places;
  std::vector<CellTally> cells;
  for (const std::string_view histogram : histograms) {
    ForEachPacked(histogram, [&](uint64_t code, const Tally& tally) {
      const auto [place, added] = places.try_emplace(code, cells.size());
      if (added) cells.push_back({.code = code});
      cells[place->second].tally += tally;
    });
  }
  std::erase_if(cells, [](const CellTally& cell) { return cell.tally == Tally{}; });
  Invariant(std::ranges::all_of(cells, [](const CellTally& c) { return c.tally.events > 0; }),
            "no more is taken out of a cell than was put in");
  std::ranges::sort(cells, {}, &CellTally::code);
  return cells;
}

}  // namespace cutoffd
