#pragma once

#include <span>
#include <vector>

#include "core/forecast/cohorts.h"
#include "core/forecast/delay_curve.h"
#include "core/series/delays.h"

// Delays are stored in calendar time, since a source's working week is learned later and may
// change. This turns them into working time.
namespace cutoffd {

// One cell of the chain ladder's triangle.
struct CohortReports {
  size_t cohort = 0;
  DelayCell cell;
  Mass mass;
};

// The same reports of one source, by their delays in its working time.
//
// A cohort is up to a day wide, so a calendar delay may stand for many working ones: a Saturday's
// event that took 50 hours may have waited for a minute of Monday, or for all of it. Each cell is
// shared out among those by how common they are, which expectation-maximisation finds from all the
// cells together.
[[nodiscard]] std::vector<CohortReports> InWorkingTime(std::span<const CohortReports> reports,
                                                       std::span<const Cohort> cohorts,
                                                       const Arrival& arrival, size_t buckets);

}  // namespace cutoffd
