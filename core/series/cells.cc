#include "core/series/cells.h"

#include <array>
#include <map>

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
  // Codes are spread thinly over 44 bits, but lie in a few dense clusters: neighbouring bins of one
  // verdict and outcome. So they are looked up as addresses are, in a two-level page table. A map
  // finds the page by the code's high bits, and its low bits index an array. Runs ascend, so most
  // codes are in the page of the one before, and walking the pages gives the result in order.
  constexpr unsigned kPageBits = 7;
  using Page = std::array<uint32_t, 1U << kPageBits>;  // One more than the places in `sums`.
  std::map<uint64_t, Page> pages;
  auto page = pages.end();
  std::vector<Tally> sums;
  for (const std::string_view histogram : histograms) {
    ForEachPacked(histogram, [&](uint64_t code, const Tally& tally) {
      if (page == pages.end() || page->first != code >> kPageBits) [[unlikely]] {
        page = pages.try_emplace(page == pages.end() ? page : std::next(page), code >> kPageBits);
      }
      uint32_t& place = page->second[code % std::tuple_size_v<Page>];
      if (place == 0) {
        sums.push_back(tally);
        place = static_cast<uint32_t>(sums.size());
      } else {
        sums[place - 1] += tally;
      }
    });
  }
  std::vector<CellTally> cells;
  cells.reserve(sums.size());
  for (const auto& [first, places] : pages) {
    for (uint64_t code = first << kPageBits; const uint32_t place : places) {
      if (place != 0 && sums[place - 1] != Tally()) {
        Invariant(sums[place - 1].events > 0, "no more is taken out of a cell than was put in");
        cells.push_back({code, sums[place - 1]});
      }
      ++code;
    }
  }
  return cells;
}

}  // namespace cutoffd
