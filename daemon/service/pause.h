#pragma once

#include <filesystem>

#include "core/base/time.h"

namespace cutoffd {

// The wait for room on a disk that is full.
class Pause {
 public:
  Pause(std::filesystem::path dir, Uptime now)
      : dir_(std::move(dir)), since_(now), space_(FreeSpace()) {}

  // A quota does not show as space, so time alone ends it too.
  [[nodiscard]] bool IsOver(Uptime now) const {
    return now - since_ >= kLongest || FreeSpace() >= space_ + kFreedBytes;
  }

 private:
  static constexpr std::chrono::seconds kLongest{10};
  static constexpr uintmax_t kFreedBytes = 1 << 20;

  [[nodiscard]] uintmax_t FreeSpace() const {
    std::error_code unknown;
    const uintmax_t bytes = std::filesystem::space(dir_, unknown).available;
    return unknown ? 0 : bytes;
  }

  std::filesystem::path dir_;
  Uptime since_;
  uintmax_t space_;
};

}  // namespace cutoffd
