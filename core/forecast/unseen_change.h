#pragma once

#include <cstddef>
#include <optional>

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

// One group's reports in some cohorts, at their smoothed levels or at a given one.
struct OwnReports {
  OwnReports(const Development& development, CohortRange range, std::optional<double> level = {});

  double reported = 0;
  Mass due;  // By now.
  double pending = 0;
  double eventual = 0;
};

// The standard error of the pending reports, if the level may have changed either way. It is that
// of a gamma-Poisson estimate from these reports alone, and grows as that moves away from the
// level.
[[nodiscard]] double UnseenError(const OwnReports& own);

// By how much the unflagged frauds multiply, less 1, for each share by which the flagged fall
// short.
[[nodiscard]] double GainByEvasion(const OwnReports& unflagged, const OwnReports& flagged);

// The largest such share that the reports allow: the upper end of its 95% profile-likelihood
// interval.
[[nodiscard]] double UnseenEvasion(const OwnReports& unflagged, const OwnReports& flagged);

}  // namespace cutoffd
