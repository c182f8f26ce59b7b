#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

// A large backfill takes several checkpoints. Until the last, a file in the state folder names its
// monitor, so that half a history is never taken for the whole.
namespace cutoffd {

[[nodiscard]] inline std::filesystem::path UnfinishedMark(const std::filesystem::path& dir) {
  return dir / "UNFINISHED_REPLAY";
}

[[nodiscard]] inline std::optional<std::string> UnfinishedMonitor(
    const std::filesystem::path& dir) {
  std::string monitor;
  return std::getline(std::ifstream(UnfinishedMark(dir)), monitor) ? std::optional(monitor)
                                                                   : std::nullopt;
}

}  // namespace cutoffd
