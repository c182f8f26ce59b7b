#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/model/mass.h"
#include "core/model/scored.h"

// Sparse histograms. A cell is one bin's events with one verdict, exposure and outcome, so the same
// cells give both the curves and the exact counts at the deployed thresholds.
namespace cutoffd {

struct Cell {
  Bin bin = 0;
  Verdict verdict;
  Exposure exposure = Exposure::kOpen;
  Outcome outcome = Outcome::kUnlabeled;

  // A code's bits. Each kind of series has all of them to itself, and may give them other meanings.
  static constexpr unsigned kBits = 64 - kSegmentIdBits;

  [[nodiscard]] uint64_t Code() const {
    return uint64_t{verdict.lineup} << 28U | uint64_t{verdict.flagged} << 20U |
           static_cast<uint64_t>(exposure) << 18U | static_cast<uint64_t>(outcome) << 16U | bin;
  }
  [[nodiscard]] static Cell FromCode(uint64_t code) {
    return {static_cast<Bin>(code),
            {static_cast<uint16_t>(code >> 28U), static_cast<TierSet>(code >> 20U)},
            static_cast<Exposure>(code >> 18U & 3U),
            static_cast<Outcome>(code >> 16U & 3U)};
  }
};

// Exact sums over a cell's events. A change to a cell is a tally too, and may be negative.
struct Tally {
  int64_t events = 0;
  Int128 extra_weight = 0;  // Of weight - 1, in weight units: nothing, where weights are not used.
  Int128 extra_square = 0;  // Of weight² - 1, likewise. It gives the effective sample size.
  Int128 amount = 0;        // Of weight times amount, in amount units.

  [[nodiscard]] static Tally Of(const Scored& score);
  [[nodiscard]] Mass ToMass() const;

  Tally operator-() const { return {-events, -extra_weight, -extra_square, -amount}; }
  Tally& operator+=(const Tally& other) {
    events += other.events;
    extra_weight += other.extra_weight;
    extra_square += other.extra_square;
    amount += other.amount;
    return *this;
  }
  bool operator==(const Tally&) const = default;
};

struct CellTally {
  uint64_t code = 0;
  Tally tally;
};

// The low bits of the number that begins a packed cell. The rest is the gap from the last code.
inline constexpr uint64_t kWeighted = 1;
inline constexpr uint64_t kHasAmount = 2;

// Visits the code and tally of each cell of each run. Only their sums mean anything.
[[gnu::flatten]] void ForEachPacked(std::string_view histogram, const auto& visit) {
  for (ByteReader in(histogram); !in.Done();) {
    uint64_t code = 0;
    for (auto count = in.Unsigned(); count > 0; --count) {
      const auto head = in.Unsigned();
      code += head >> 2U;
      Tally tally{.events = in.Signed()};
      if ((head & kWeighted) != 0) {
        tally.extra_weight = in.Signed<Int128>();
        tally.extra_square = in.Signed<Int128>();
      }
      if ((head & kHasAmount) != 0) tally.amount = in.Signed<Int128>();
      visit(code, tally);
    }
  }
}

// Appends a run of cells, whose codes must not descend. A packed histogram is any number of runs
// and means their sum, so adding to one, in memory or on disk, is appending to it.
void PackRun(std::span<const CellTally> cells, std::string& out);

// The sum of packed histograms: its cells that are not empty, ascending by code.
[[nodiscard]] std::vector<CellTally> SumPacked(std::span<const std::string_view> histograms);

}  // namespace cutoffd
