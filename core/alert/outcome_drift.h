#pragma once

#include <optional>
#include <tuple>

#include "core/alert/episodes.h"
#include "core/forecast/forecaster.h"

namespace cutoffd {

// Fires when the latest events have drawn clearly more or fewer positive reports than events of
// their scores and ages drew before. It tests counts, since the estimate's errors are not all
// chance. While it fires, the events before it stay the reference.
class OutcomeDrift {
 public:
  [[nodiscard]] Finding Look(const SegmentForecast& all, const MonitorSpec& spec, Time now);
  void Relearn() { since_.reset(); }
  // Whether a period has passed since the last look.
  [[nodiscard]] bool IsDue(const MonitorSpec& spec, Time now) const {
    return FloorTo(now, PeriodOf(spec)) != FloorTo(looked_at_, PeriodOf(spec));
  }

  auto Members() { return std::tie(since_, ended_, looked_at_); }

 private:
  std::optional<Time> since_;  // While it fires: the first of the events that set it off.
  Time ended_;                 // Events before this belong to an episode that is over.
  Time looked_at_;
};

}  // namespace cutoffd
