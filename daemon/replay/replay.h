#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"
#include "core/report/report.h"

namespace cutoffd {

struct ReplayJob {
  std::string scores;
  std::vector<std::string> labels;  // One for each source, or none to take them from the scores'.
  std::optional<Time> now;
  std::optional<std::filesystem::path> state_dir;
};

class Intake;

// Runs the engine over files, and then hands the monitor to `finish`. Rejections are logged.
void Replay(const MonitorSettings& monitor, const ReplayJob& job, Time wall,
            const std::function<void(Intake&)>& finish);

}  // namespace cutoffd
