#pragma once

#include <cstdint>

#include "core/model/mass.h"

namespace cutoffd {

inline constexpr double kMaxCost = 1e12;

// What one event costs: `fixed`, plus `per_amount` times its amount.
struct Price {
  double fixed = 0;
  double per_amount = 0;

  [[nodiscard]] double Of(const Mass& mass) const {
    return fixed * mass.weight + per_amount * mass.amount;
  }
  Price operator-(const Price& other) const {
    return {fixed - other.fixed, per_amount - other.per_amount};
  }
  bool operator==(const Price&) const = default;
};

struct Costs {
  Price false_positive;
  Price true_positive;
  Price false_negative;  // Only the mildest tier has one.

  bool operator==(const Costs&) const = default;
};

// A bit for each tier, the mildest lowest.
using TierSet = uint8_t;

}  // namespace cutoffd
