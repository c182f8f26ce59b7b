#pragma once

#include <span>
#include <vector>

#include "core/forecast/dispersion.h"

// The level is how many reports a cohort draws, over what its scores draw in the long run. It is
// the hidden state of a hidden Markov model, with Poisson counts as observations, and is smoothed
// by the forward-backward algorithm.
namespace cutoffd {

// One cohort's reports so far, against those that the long run would give it. Both are effective
// counts.
struct CohortCounts {
  double reported = 0;
  double expected = 0;
  double periods = 1;  // Since the cohort before it.
  // What other signs add to the expected number of jumps since then, and the level they point to.
  double extra_jumps = 0;
  double jump_target = 1;
};

// A cohort's rate over that of the long run.
struct Level {
  double mean = 1;
  double deviation = 0;
};

// Follows a level that mostly creeps and now and then jumps, as when fraudsters change their ways.
// So it pools many cohorts while they agree, and only the latest once they do not.
[[nodiscard]] std::vector<Level> TrackLevel(std::span<const CohortCounts> cohorts,
                                            const Dispersion& dispersion = {});

}  // namespace cutoffd
