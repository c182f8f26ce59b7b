#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "core/forecast/cohorts.h"

// Real outcomes are not independent. A stolen card pays several times, an order comes back whole,
// and the weather delays a whole day's flights. So a count with mean E is taken to have the
// variance
//
//   clustering × E + (swing × E)²
//
// of which the first part is quasi-Poisson, and the second is drawn anew for each period. Both are
// learned from how each period differs from the one before it (von Neumann's successive
// differences), so that a lasting change is one large difference and not many. No card id is
// needed.
namespace cutoffd {

// How far one period strays from its level at the least, as a relative standard deviation.
inline constexpr double kLeastSwing = 0.05;

// Of one class's counts.
struct Dispersion {
  double clustering = 1;  // Kish's design effect: how many events tell as much as one would alone.
  double swing = kLeastSwing;
};

// The chance that one of a row's events has been reported as a class by now, at the long-run rates.
using ReportChance = absl::FunctionRef<double(size_t cohort, const Cohort::Row&, size_t of_class)>;

// `classes` is 1 if silence stands for a negative. The events are taken to be independent unless
// they clearly are not.
[[nodiscard]] ByClass<Dispersion> LearnDispersion(std::span<const Cohort> cohorts, Duration period,
                                                  size_t classes, ReportChance chance);

}  // namespace cutoffd
