#pragma once

#include <cstddef>

#include "core/forecast/forecaster.h"

// The smoothed level leans on older cohorts until reports contradict them, so its own error is too
// small just after a change. These say how large a change the latest cohorts' own reports still
// allow.
namespace cutoffd {

// The cohorts from `first` up to `end`.
struct CohortRange {
  size_t first = 0;
  size_t end = 0;
};

// One group's reports in some cohorts, at their smoothed levels.
struct OwnReports {
  OwnReports(const Development& development, CohortRange range);

  double reported = 0;
  Mass due;  // By now.
  double pending = 0;
  double eventual = 0;
};

// The standard error of the pending reports, if the level may have changed either way. It is that
// of a gamma-Poisson estimate from these reports alone, and grows as that moves away from the
// level.
[[nodiscard]] double UnseenError(const OwnReports& own);

// The largest share of the flagged frauds that may have moved among the unflagged: the upper end of
// its 95% profile-likelihood interval.
[[nodiscard]] double UnseenEvasion(const OwnReports& unflagged, const OwnReports& flagged);

}  // namespace cutoffd
