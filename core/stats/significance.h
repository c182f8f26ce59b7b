#pragma once

#include <algorithm>
#include <cmath>

// Tests of significance. Each gives a signed z-score: the root of the deviance, which is far nearer
// to normal for small counts than (observed - expected) / deviation is.
namespace cutoffd {

// Of a negative-binomial count, whose variance is E + extra × E². With no extra it is Poisson's.
[[nodiscard]] inline double NegativeBinomialZ(double observed, double expected, double extra) {
  if (expected <= 0) return 0;
  extra = std::max(extra, 1e-9);  // The formula divides by it.
  const double own = observed > 0 ? observed * std::log(observed / expected) : 0;
  const double half = own - (observed + 1 / extra) *
                                std::log1p(extra * (observed - expected) / (1 + extra * expected));
  return std::copysign(std::sqrt(2 * std::max(half, 0.0)), observed - expected);
}

// Of a binomial share of `count` trials.
[[nodiscard]] inline double BinomialZ(double observed, double expected, double count) {
  const auto term = [](double a, double b) {
    return a > 0 ? a * std::log(a / std::max(b, 1e-12)) : 0;
  };
  const double divergence = term(observed, expected) + term(1 - observed, 1 - expected);
  return std::copysign(std::sqrt(2 * count * std::max(divergence, 0.0)), observed - expected);
}

// Bonferroni's correction, for a normal tail: the z-score at which `tests` tests together fire
// about as seldom as one does at `z`.
[[nodiscard]] inline double BonferroniZ(double z, double tests) {
  return std::sqrt(z * z + 2 * std::log(std::max(tests, 1.0)));
}

[[nodiscard]] inline bool DiffersBy(double observed, double expected, double ratio) {
  return observed >= expected * ratio || observed * ratio <= expected;
}

}  // namespace cutoffd
