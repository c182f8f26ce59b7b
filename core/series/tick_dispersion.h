#pragma once

#include "core/series/daily_values.h"

namespace cutoffd {

// How many times the variance of independent events a count has, because its events come in
// clusters: a basket's lines, or a card's payments. This is the dispersion of a quasi-Poisson
// model.
//
// It is learned from the differences between successive ticks (von Neumann's estimator), which a
// change of level hardly touches. So it needs no baseline, and goes on learning during an incident.
class TickDispersion {
 public:
  // One difference, squared, and what that would be on average if events were independent.
  void Add(double squared_difference, double by_chance) {
    squares_ += squared_difference;
    by_chance_ += by_chance;
    ++differences_;
  }
  // A day with too few differences is joined to the next.
  void EndDay() {
    if (differences_ < kLeastDifferences) return;
    days_.Add(Today());
    squares_ = by_chance_ = 0;
    differences_ = 0;
  }
  // That of the median day or, on the first, of that one so far. It is at least 1.
  [[nodiscard]] double Usual() const {
    return std::max(days_.Days() > 0 ? days_.Quantile(0.5) : Today(), 1.0);
  }

  void Fields(FieldVisitor& field) {
    field(1, "days", days_);
    field(2, "squares_today", squares_);
    field(3, "by_chance_today", by_chance_);
    field(4, "differences_today", differences_);
  }

 private:
  static constexpr int kLeastDifferences = 12;  // They give it to within a half.

  [[nodiscard]] double Today() const { return by_chance_ > 0 ? squares_ / by_chance_ : 1; }

  DailyValues days_;
  double squares_ = 0;
  double by_chance_ = 0;
  int differences_ = 0;
};

}  // namespace cutoffd
