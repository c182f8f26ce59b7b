#pragma once

#include <algorithm>
#include <deque>

#include "core/series/tick.h"

namespace cutoffd {

// Some of a whole.
struct Fraction {
  double part = 0;
  double whole = 0;

  [[nodiscard]] Fraction Times(double factor) const { return {factor * part, factor * whole}; }
  Fraction& operator+=(const Fraction& other) {
    part += other.part;
    whole += other.whole;
    return *this;
  }
  void Fields(FieldVisitor& field) {
    field(1, "part", part);
    field(2, "whole", whole);
  }
};

// Sums over the latest ticks, up to `kHours` of them. Beyond an hour they go by whole hours.
template <typename Sum, size_t kHours = kHoursPerDay>
class RollingSum {
 public:
  void Add(const Sum& tick) {
    if (count_++ % kTicksPerHour == 0) hours_.emplace_front();
    hours_.front() += tick;
    ticks_.push_front(tick);
    if (ticks_.size() > kTicksPerHour) ticks_.pop_back();
    if (hours_.size() > kHours) hours_.pop_back();
  }
  [[nodiscard]] Sum Last(size_t ticks) const {
    const bool fine = ticks <= kTicksPerHour;
    const std::deque<Sum>& parts = fine ? ticks_ : hours_;
    Sum sum{};
    auto part = parts.begin();
    for (size_t n = fine ? ticks : ticks / kTicksPerHour; n > 0 && part != parts.end(); --n)
      sum += *part++;
    return sum;
  }
  // How many ticks Last sums.
  [[nodiscard]] size_t Covered(size_t ticks) const {
    const size_t unfilled =
        ticks > kTicksPerHour ? (kTicksPerHour - count_ % kTicksPerHour) % kTicksPerHour : 0;
    return std::min(ticks - unfilled, count_);
  }
  [[nodiscard]] size_t Count() const { return count_; }

  void Fields(FieldVisitor& field) {
    field(1, "ticks_newest_first", ticks_);
    field(2, "hours_newest_first", hours_);
    field(3, "ticks_added", count_);
  }

 private:
  std::deque<Sum> ticks_;  // Both newest first.
  std::deque<Sum> hours_;
  size_t count_ = 0;
};

}  // namespace cutoffd
