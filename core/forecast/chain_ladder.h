#pragma once

#include <span>

#include "core/forecast/cohorts.h"
#include "core/forecast/delay_curve.h"

// Learns when labels come by the chain ladder, the actuaries' method for claims that are reported
// late. Reports are counted by cohort and by delay. Young cohorts lack the long delays, so the
// counts form a triangle, and each is taken to be its cohort's level times its delay's share.
namespace cutoffd {

// An age counts as seen once this share of the events has reached it.
inline constexpr double kShareToSeeAnAge = 0.05;

// Learns when one class's labels come, from young cohorts as well as old. Each cohort has a level
// of its own, so that a change in the amount of fraud is not taken for a change in its delay. The
// cohorts must be those of `all`, and there must be one.
[[nodiscard]] ByGroup<DelayCurve> LearnDelays(const MonitorSpec& spec, const History& history,
                                              std::span<const Cohort> cohorts, size_t of_class,
                                              double clustering);

}  // namespace cutoffd
