#pragma once

#include <array>
#include <vector>

#include "core/series/history.h"
#include "core/stats/sweep.h"

// A cohort is the events of one time slice. They are of about one age, and so have had equally long
// to be reported. All forecasts start from cohorts.
namespace cutoffd {

// Flagged events get reviews, and so are reported sooner. So all is learned apart for them.
inline constexpr size_t kUnflagged = 0;
inline constexpr size_t kFlagged = 1;
template <typename T>
using ByGroup = std::array<T, 2>;

inline constexpr size_t kPositives = 0;
inline constexpr size_t kNegatives = 1;
template <typename T>
using ByClass = std::array<T, 2>;

// The events of one slice whose outcomes can be seen, with the labels that they have so far.
struct Cohort {
  struct Row {
    Bin bin = 0;  // A two-digit score bin.
    uint8_t group = 0;
    Mass events;
    ByClass<Mass> reported;
  };

  Span slice;
  Span scored;  // The part of the slice that can have events.
  std::vector<Row> rows;
  ByGroup<double> weight{};
  uint64_t stamp = 0;  // Changes whenever its cells do.
};

// Oldest first. `history` must be packed. Those `known` from an earlier call are used again where
// they still hold.
[[nodiscard]] std::vector<Cohort> ReadCohorts(const MonitorSpec& spec, const History& history,
                                              SegmentId segment, Span span,
                                              std::vector<Cohort> known = {});

}  // namespace cutoffd
