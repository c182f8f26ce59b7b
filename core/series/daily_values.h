#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

#include "core/state/fields.h"

namespace cutoffd {

// One value for each of the latest days. Their quantiles say what is usual: a habit shows on most
// days, and an incident on too few to move them.
class DailyValues {
 public:
  void Add(double value) {
    values_.push_back(value);
    if (values_.size() > kDays) values_.pop_front();
    Sort();
  }
  [[nodiscard]] size_t Days() const { return values_.size(); }
  // The nearest value, or the lower of two. There must be a day.
  [[nodiscard]] double Quantile(double share) const {
    const double place = share * static_cast<double>(sorted_.size() - 1);
    return sorted_[static_cast<size_t>(std::ceil(place - 0.5))];
  }

  void Fields(FieldVisitor& field) {
    field(1, "oldest_first", values_);
    Sort();
  }

 private:
  static constexpr size_t kDays = 42;  // Whole weeks, and more than a month.

  void Sort() {
    sorted_.assign(values_.begin(), values_.end());
    std::ranges::sort(sorted_);
  }

  std::deque<double> values_;
  std::vector<double> sorted_;
};

}  // namespace cutoffd
