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

}  // namespace cutoffd
