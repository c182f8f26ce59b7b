#pragma once

#include <cstdint>
#include <optional>

#include "core/base/ratio.h"

namespace cutoffd {

// Which of a span's events are in its quality figures. These counts are unweighted.
struct Coverage {
  int64_t events = 0;
  int64_t blocked = 0;
  int64_t counted = 0;          // Not blocked, and labeled or presumed negative.
  bool unblocked_only = false;  // Some events were blocked, and none stand in for them.

  [[nodiscard]] std::optional<double> LabelCoverage() const {
    return Ratio(static_cast<double>(counted), static_cast<double>(events));
  }
  // The share of the events whose outcomes can never be seen, and that none stand in for.
  [[nodiscard]] std::optional<double> Unobserved() const {
    return Ratio(unblocked_only ? static_cast<double>(blocked) : 0, static_cast<double>(events));
  }
};

}  // namespace cutoffd
