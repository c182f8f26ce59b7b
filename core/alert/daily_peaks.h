#pragma once

#include <optional>

#include "core/series/daily_values.h"

namespace cutoffd {

// The highest value that a test statistic took on each of the latest days. It is how a detector
// learns what recurs: a burst that comes on most days, or swings from one day to the next.
class DailyPeaks {
 public:
  void Observe(double value) { today_ = std::max(today_.value_or(value), value); }
  void EndDay() {
    if (today_) days_.Add(*today_);
    today_.reset();
  }

  // A Tukey fence: beyond it, a value is far out even for a day's peak. What comes on more
  // than `habit_share` of the days lies within it. It is 0 for the first days.
  [[nodiscard]] double Fence(double habit_share) const {
    if (days_.Days() < kLeastDays) return 0;
    const double upper = days_.Quantile(1 - habit_share);
    return upper + kSpreadsToFence * (upper - days_.Quantile(kLowerQuartile));
  }

  void Fields(FieldVisitor& field) {
    field(1, "days", days_);
    field(2, "today", today_);
  }

 private:
  static constexpr size_t kLeastDays = 5;  // With fewer, one incident would be the upper quartile.
  static constexpr double kLowerQuartile = 0.25;
  // Tukey's own 3 would lie beyond a test's usual bar even for independent events, and slow it.
  static constexpr double kSpreadsToFence = 2.5;

  DailyValues days_;
  std::optional<double> today_;
};

}  // namespace cutoffd
