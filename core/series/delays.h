#pragma once

#include <cstdint>
#include <span>

#include "core/model/scored.h"
#include "core/series/cells.h"

// How long after their scores outcomes were reported.
namespace cutoffd {

// In seconds, ascending from 0. A bucket holds the delays above the edge before it, up to its own.
// The buckets' numbers are stored, so the edges must never change.
[[nodiscard]] std::span<const double> DelayEdges();
[[nodiscard]] uint16_t DelayBucket(Duration delay);
// From 0 at its lower edge to 1 at its upper one.
[[nodiscard]] double PlaceInBucket(Duration delay);

// Events that came to have an outcome, or lost it, by one source's labels of one delay. In place of
// amounts, its tally sums their places in the bucket.
struct DelayCell {
  uint16_t bucket = 0;
  uint16_t source = 0;
  bool positive = false;
  bool withdrawn = false;
  bool flagged = false;
  bool blocked = false;

  [[nodiscard]] uint64_t Code() const {
    const auto bit = [](bool set, unsigned place) { return uint64_t{set ? 1U : 0U} << place; };
    return uint64_t{source} << 16U | bit(blocked, 15) | bit(flagged, 14) | bit(withdrawn, 13) |
           bit(positive, 12) | bucket;
  }
  [[nodiscard]] static DelayCell FromCode(uint64_t code) {
    const auto bit = [&](unsigned place) { return (code >> place & 1U) != 0; };
    return {static_cast<uint16_t>(code & 0xFFFU),
            static_cast<uint16_t>(code >> 16U),
            bit(12),
            bit(13),
            bit(14),
            bit(15)};
  }
};

}  // namespace cutoffd
