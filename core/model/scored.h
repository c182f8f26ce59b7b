#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>

#include "core/model/bins.h"
#include "core/model/costs.h"
#include "core/model/event.h"

// A score as it was counted: binned, flagged, and with its segments numbered.
namespace cutoffd {

using SegmentId = uint32_t;
inline constexpr SegmentId kAllSegment = 0;
inline constexpr unsigned kSegmentIdBits = 20;

// How the thresholds judged a score. A lineup is a list of operating points that the monitor has
// had, and `flagged` has a bit for each of them.
struct Verdict {
  uint16_t lineup = 0;
  TierSet flagged = 0;
};

enum class Exposure : uint8_t {
  kOpen,     // It went through.
  kBlocked,  // Its outcome can never be seen.
  kHoldout,  // It was let through to stand in for blocked events.
};

enum class Outcome : uint8_t { kUnlabeled, kNegative, kPositive };

struct Scored {
  Time time;
  Bin bin = 0;
  Verdict verdict;
  Exposure exposure = Exposure::kOpen;
  uint16_t fingerprint = 0;
  int64_t weight = kWeightUnit;
  int64_t amount = 0;
  absl::InlinedVector<SegmentId, 6> segments;  // Apart from `all`.
};

}  // namespace cutoffd
