#pragma once

#include <array>
#include <utility>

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
    if (squared_difference > largest_[0]) std::swap(squared_difference, largest_[0]);
    largest_[1] = std::max(largest_[1], squared_difference);
  }
  // A day with too few differences is joined to the next.
  void EndDay() {
    if (differences_ < kLeastDifferences) return;
    days_.Add(OverChance(squares_));
    squares_ = by_chance_ = 0;
    differences_ = 0;
    largest_ = {};
  }
  // That of the median day or, on the first, of that one so far. It is at least 1.
  [[nodiscard]] double Usual() const { return UsualOr(squares_); }
  // The same, but the first day leaves out the two steps by which an incident would excuse itself.
  [[nodiscard]] double UsualWithoutIncident() const {
    return UsualOr(squares_ - largest_[0] - largest_[1]);
  }

  void Fields(FieldVisitor& field) {
    field(1, "days", days_);
    field(2, "squares_today", squares_);
    field(3, "by_chance_today", by_chance_);
    field(4, "differences_today", differences_);
    field(5, "largest_squares_today", largest_);
  }

 private:
  static constexpr int kLeastDifferences = 12;  // They give it to within a half.

  [[nodiscard]] double OverChance(double squares) const {
    return by_chance_ > 0 ? squares / by_chance_ : 1;
  }
  [[nodiscard]] double UsualOr(double squares_today) const {
    return std::max(days_.Days() > 0 ? days_.Quantile(0.5) : OverChance(squares_today), 1.0);
  }

  DailyValues days_;
  double squares_ = 0;
  double by_chance_ = 0;
  int differences_ = 0;
  std::array<double, 2> largest_{};  // The larger first.
};

}  // namespace cutoffd
