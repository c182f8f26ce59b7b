#pragma once

#include <cstdint>

#include "core/series/timeline.h"

// How long a segment has run, which is what its flags a day are counted over. Both functions read
// the traffic timeline, whose histograms are small.
namespace cutoffd {

// In the slices that begin within `span`.
[[nodiscard]] int64_t EventsIn(const Timeline& traffic, SegmentId segment, Span span);

// The days of `span` that lie within `seen`, from the segment's first event to its last, and that
// have traffic. So neither closed days nor a stray old row dilute a rate. A segment that is so rare
// that a day may be empty by chance goes by the days of `all`, which was seen over `all_seen`.
[[nodiscard]] double DaysRun(const Timeline& traffic, SegmentId segment, Span span, Span seen,
                             Span all_seen);

}  // namespace cutoffd
