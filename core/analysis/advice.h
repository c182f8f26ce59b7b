#pragma once

#include <vector>

#include "core/analysis/recommendation.h"

// The one headline for each point: keep its threshold, or change it. It is a function of the
// history and the spec alone, so replicas, restarts, `replay` and `threshold_drift` all agree.
namespace cutoffd {

// Of today's cost. It is set under `threshold_drift`, which fires on this advice.
inline constexpr AlertSetting kMinSaving{"min_saving", 0.02, 0.001, 1};

// In the order of the spec's points. `history` must be packed.
[[nodiscard]] std::vector<PointAdvice> AdviseOnPoints(const MonitorSpec& spec,
                                                      const History& history, GroundsReader& reader,
                                                      bool labels_unhealthy);
// The same for one point, of a monitor whose labels are healthy.
[[nodiscard]] PointAdvice AdviseOnPoint(const MonitorSpec& spec, const History& history,
                                        const Forecaster& forecaster, size_t tier);

}  // namespace cutoffd
