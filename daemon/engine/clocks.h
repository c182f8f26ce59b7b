#pragma once

#include <chrono>

#include "core/progress.h"
#include "core/time.h"

namespace cutoffd {

// A reading of the machine's two clocks. It is passed in, so that tests can make their own.
struct Now {
  Time wall;
  Progress::Uptime uptime;

  [[nodiscard]] static Now Read() noexcept {
    return {std::chrono::floor<Duration>(std::chrono::system_clock::now()),
            std::chrono::steady_clock::now()};
  }
};

}  // namespace cutoffd
