#pragma once

#include <algorithm>
#include <chrono>

#include "core/base/time.h"

namespace cutoffd {

// A reading of the machine's two clocks. It is passed in, so that tests can make their own.
struct Now {
  Time wall;
  Uptime uptime;
  Time doubted;  // What the system clock says, while `wall` is not that.
  // The system clock has been behind the stored one since the start, so `wall` may be behind too.
  bool adrift = false;

  // By any clock that may be right.
  [[nodiscard]] Time Latest() const { return std::max(wall, doubted); }

  [[nodiscard]] static Now Read() noexcept {
    return {std::chrono::floor<Duration>(std::chrono::system_clock::now()),
            std::chrono::steady_clock::now()};
  }
};

}  // namespace cutoffd
