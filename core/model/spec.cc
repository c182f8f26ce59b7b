#include "core/model/spec.h"

#include <fnmatch.h>

#include <algorithm>

namespace cutoffd {

std::optional<bool> PointSpec::Approves(const std::string& version) const {
  if (approved_for.empty()) return std::nullopt;
  return std::ranges::any_of(approved_for, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), version.c_str(), 0) == 0;
  });
}

std::vector<WindowSpec> MonitorSpec::QualityWindowsByLength() const {
  std::vector<WindowSpec> windows = quality_windows;
  std::ranges::sort(windows, {}, &WindowSpec::length);
  return windows;
}

bool MonitorSpec::Watches(Alert alert, const std::string& point) const {
  if (!alerts.Enabled(alert)) return false;
  const auto own = std::ranges::find(points, point, &PointSpec::name);
  const bool has_point = own != points.end();
  switch (alert) {
    case Alert::kFlaggedRateShift:
    case Alert::kThresholdStale:
      return has_point;
    case Alert::kThresholdDrift:
      return has_point && !sources.empty() && own->costs && own->threshold.Uniform();
    case Alert::kTargetUnreachable:
      return has_point && !sources.empty() && !own->limits.Empty();
    case Alert::kScoresStalled:
    case Alert::kRecordsRejected:
    case Alert::kScoreDrift:
      return point.empty();
    case Alert::kQualityDrop:
    case Alert::kOutcomeDrift:
    case Alert::kScoresInverted:
    case Alert::kLabelsStalled:
    case Alert::kLabelsUnmatched:
      return point.empty() && !sources.empty();
  }
  return false;
}

}  // namespace cutoffd
