#pragma once

#include "core/base/ratio.h"

namespace cutoffd {

// Of each class. With fewer, the normal approximations behind tests and intervals fail.
inline constexpr double kEnoughEvents = 30;

// Sums over some events of one class.
struct Mass {
  double weight = 0;
  double square = 0;  // Of weight squared.
  double amount = 0;  // Of weight times amount.

  // How many unweighted events would be as informative.
  [[nodiscard]] double EffectiveCount() const { return Ratio(weight * weight, square).value_or(0); }

  // Whether there are enough events to say anything of a class. Sums of weights may round down.
  [[nodiscard]] bool IsEnough() const { return EffectiveCount() > kEnoughEvents - 1e-6; }

  Mass& operator+=(const Mass& other) {
    weight += other.weight;
    square += other.square;
    amount += other.amount;
    return *this;
  }
  friend Mass operator+(Mass a, const Mass& b) { return a += b; }
  // Of that share of the events.
  Mass operator*(double share) const { return {weight * share, square * share, amount * share}; }
  // The mean weight, as it widens a count's variance.
  [[nodiscard]] double Unit() const { return Ratio(square, weight).value_or(1); }
};

}  // namespace cutoffd
