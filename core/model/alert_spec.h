#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.h"

namespace cutoffd {

// The one declaration of a key under an alert's name in the config. Its detector declares it as a
// constant, and that constant's address stands for it. config/reference.yaml explains each.
struct AlertSetting {
  std::string_view key;
  std::optional<double> standard;  // Its value, unless the config gives one.
  double lowest = 0;
  double highest = 0;
  bool is_duration = false;  // Then it is in seconds, and may be any that is positive.
};

// These two stand here, and not beside their detectors, since more goes by them: how long a silent
// source is waited for in the forecast, and how far apart two model versions must be.
inline constexpr AlertSetting kMinQuiet{
    .key = "min_quiet", .standard = Seconds(30 * kHour), .is_duration = true};
inline constexpr AlertSetting kMinRocAucDrop{"min_roc_auc_drop", 0.02, 0.001, 1};

struct AlertSpec {
  std::set<std::string, std::less<>> disabled;  // By name.
  std::map<const AlertSetting*, double> configured;

  std::optional<Time> baseline_from;
  std::vector<Span> special_periods;
  // How far the monitor's time zone is ahead of UTC.
  std::function<Duration(Time)> utc_offset = [](Time) { return Duration::zero(); };

  [[nodiscard]] std::optional<double> Find(const AlertSetting& setting) const {
    const auto own = configured.find(&setting);
    return own != configured.end() ? own->second : setting.standard;
  }
  // These two are for a setting that has a standard value.
  [[nodiscard]] double Get(const AlertSetting& setting) const { return Find(setting).value(); }
  [[nodiscard]] Duration GetDuration(const AlertSetting& setting) const {
    return std::chrono::round<Duration>(std::chrono::duration<double>(Get(setting)));
  }
};

}  // namespace cutoffd
