#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"
#include "core/report.h"

namespace cutoffd {

struct ReplayJob {
  std::string scores;
  std::vector<std::string> labels;  // One for each source, or none to take them from the scores'.
  std::optional<Time> now;
  std::optional<std::filesystem::path> state_dir;
};

// Runs the engine over files, and gives its report at the end. Rejections are logged.
[[nodiscard]] MonitorReport Replay(const MonitorSettings& monitor, const ReplayJob& job, Time wall);

}  // namespace cutoffd
