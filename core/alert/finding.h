#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace cutoffd {

// What a detector makes of its latest data.
struct Finding {
  enum class Level : uint8_t {
    kTooLittleData,
    kCalm,    // Clearly fine, which ends an episode.
    kUnsure,  // In between, so that an alert does not flap.
    kAlarm,   // Both significant and large enough.
    kGone,    // What it watched is no more. Any episode ends, and the alert leaves the report.
  };

  Level level = Level::kTooLittleData;
  std::string summary;  // Of an alarm: one sentence with the figures.
  std::string segment;  // If it is about another than the detector's own.

  [[nodiscard]] static Finding Alarm(std::string summary) {
    return {Level::kAlarm, std::move(summary)};
  }
  [[nodiscard]] static Finding CalmIf(bool calm) { return {calm ? Level::kCalm : Level::kUnsure}; }
  // Keeps the graver of the two, or the first.
  Finding& operator|=(Finding other) {
    if (other.level > level) *this = std::move(other);
    return *this;
  }
};

}  // namespace cutoffd
