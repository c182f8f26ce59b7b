#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/retraining.h"

namespace cutoffd {

// The model version that runs, which is the one that advice is for.
struct LiveVersion {
  std::string name;
  SegmentId segment = kAllSegment;
  // These three are empty unless it followed another version whose events are still kept.
  std::string previous_name;
  std::optional<SegmentId> previous;
  std::vector<RateMatch> matches;  // For each point.
};

// The version that scored the most of the latest events, so a roll-back is live and a small canary
// is not. Of versions that share the traffic about evenly, it is the newest. None if the latest
// events name no version.
[[nodiscard]] std::optional<LiveVersion> FindLiveVersion(const MonitorSpec& spec,
                                                         const History& history,
                                                         const Forecaster& forecaster);

}  // namespace cutoffd
