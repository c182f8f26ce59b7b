#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>

#include "core/model/bins.h"
#include "core/model/event.h"
#include "core/stats/tariff.h"

// What the join hands to the windows: a score as it was counted, and its outcome.
namespace cutoffd {

using SegmentId = uint32_t;
inline constexpr SegmentId kAllSegment = 0;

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

// A label that changed an event's outcome, as one who followed its labels would have seen it.
struct OutcomeChange {
  uint32_t source = 0;
  Duration delay{};
  Outcome from = Outcome::kUnlabeled;
  Outcome to = Outcome::kUnlabeled;
};
using OutcomeChanges = absl::InlinedVector<OutcomeChange, 2>;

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
