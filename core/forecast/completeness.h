#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/time.h"

// What a report shows of the forecast.
namespace cutoffd {

// How much of what a span's events will have been labeled by the final age is known by now.
struct Completeness {
  std::optional<double> positives;
  std::optional<double> negatives;  // Only under `unlabeled: unknown`.
  // Of the positives in the estimate, the share that is assumed and not learned.
  std::optional<double> prior_share;

  // Whether one class is so far ahead that the figures of labeled events alone mislead.
  [[nodiscard]] bool IsLopsided() const {
    constexpr double kLeastBalance = 0.9;  // Below this, precision is off by about a tenth.
    return positives && negatives &&
           std::min(*positives, *negatives) < kLeastBalance * std::max(*positives, *negatives);
  }
};

// When one class's labels come, for flagged or for unflagged events.
struct DelayReport {
  bool positive = true;
  bool flagged = false;
  double reports = 0;
  double prior_share = 0;
  double after_maturity = 0;  // The share that comes on top of those, by the horizon.
  std::vector<std::pair<Duration, double>> shares;  // By age.
};

}  // namespace cutoffd
