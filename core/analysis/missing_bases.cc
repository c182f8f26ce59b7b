#include "core/analysis/missing_bases.h"

#include <algorithm>

namespace cutoffd {

std::vector<MissingBasis> MissingBases(const MonitorSpec& spec, const History& history) {
  if (spec.sources.empty()) {
    const std::string reason = "The monitor has no `labels`.";
    return {{Basis::kObserved, reason, {}}, {Basis::kMature, reason, {}}};
  }
  std::vector<MissingBasis> missing;
  if (spec.unlabeled == Unlabeled::kNegative) {
    missing.push_back(
        {Basis::kObserved,
         "With `unlabeled: negative`, silence means legitimate only after `maturity`.",
         {}});
  }
  const Span extent = history.Extent();
  if (!spec.maturity) {
    missing.push_back({Basis::kMature, "`maturity` is not set.", {}});
  } else if (extent.start > extent.end) {
    missing.push_back({Basis::kMature, "No event has been scored yet.", {}});
  } else {
    Time first = Time::max();
    for (const WindowSpec& window : spec.quality_windows) {
      const Duration stride = Window::Mature(window.length, *spec.maturity).stride;
      first = std::min(first, FloorTo(extent.start, stride) + stride + *spec.maturity);
    }
    if (history.Clock() < first) {
      missing.push_back({Basis::kMature, "No event is as old as `maturity` yet.", first});
    }
  }
  return missing;
}

}  // namespace cutoffd
