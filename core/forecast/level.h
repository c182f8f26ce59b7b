#pragma once

#include <span>
#include <vector>

namespace cutoffd {

// How far the reports of one period stray from their level, beyond chance.
inline constexpr double kPeriodNoise = 0.05;

// One cohort's reports so far, against those that the long run would give it. Both are effective
// counts.
struct CohortCounts {
  double reported = 0;
  double expected = 0;
  double periods = 1;  // Since the cohort before it.
  // The chance of a jump since then, from other signs, and the level that those point to.
  double stir = 0;
  double stirred_to = 1;
};

// A cohort's rate over that of the long run.
struct Level {
  double mean = 1;
  double deviation = 0;
};

// Follows a level that mostly creeps and now and then jumps, as when fraudsters change their ways.
// So it pools many cohorts while they agree, and only the latest once they do not.
[[nodiscard]] std::vector<Level> TrackLevel(std::span<const CohortCounts> cohorts);

}  // namespace cutoffd
