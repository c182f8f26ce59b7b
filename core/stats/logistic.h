#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "core/model/bins.h"
#include "core/stats/sweep.h"

// Logistic regression of the label on a coordinate of the score.
namespace cutoffd {

[[nodiscard]] inline double Logit(double p) { return std::log(p / (1 - p)); }
[[nodiscard]] inline double Sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// A finite value for each step of a sweep, which falls as the steps do.
using Coordinate = std::vector<double>;

// The logit of probabilities, with 0 and 1 put just beyond the other steps. Other scores as they
// are.
[[nodiscard]] Coordinate NaturalCoordinate(const Sweep& sweep, Scale scale);

// Neighbouring steps, pooled so that a fit takes the same time for any number of them.
struct Group {
  double x = 0;
  Mass positive;
  Mass negative;
};

[[nodiscard]] std::vector<Group> Pool(const Sweep& sweep, const Coordinate& coordinate);

struct Sample {
  double x = 0;
  double positive = 0;
  double negative = 0;
};

// Of the log-odds: the constant, and the factors of x and x².
using Coefficients = std::array<double, 3>;

struct LogisticFit {
  Coefficients coefficients{};
  double log_likelihood = 0;
};

// The most probable coefficients under independent normal priors. x should be of the order of 1.
[[nodiscard]] LogisticFit FitLogistic(std::span<const Sample> samples, const Coefficients& prior,
                                      const Coefficients& prior_precision);

// The log-odds as a line in x.
struct Platt {
  double intercept = 0;
  double slope = 0;

  [[nodiscard]] double LogOdds(double x) const { return intercept + slope * x; }
};

// Platt's fit, with his targets just short of 0 and 1, so that it exists for separable classes.
// The groups must hold both classes.
[[nodiscard]] Platt FitPlatt(std::span<const Group> groups);
// How well a parabola in x can fit, as a log-likelihood.
[[nodiscard]] double ParabolaFit(std::span<const Group> groups);

}  // namespace cutoffd
