#include "core/stats/logistic.h"

#include <algorithm>

namespace cutoffd {
namespace {

// Steps are pooled for speed, into groups too narrow and too light to move a fit.
constexpr double kGroupsPerRange = 200;
constexpr double kLargestShareOfGroup = 0.02;
// Prior precisions that leave a coefficient free, and that hold it at its prior.
constexpr double kNoPrior = 1e-9;
constexpr double kPinned = 1e30;
constexpr size_t kTerms = Coefficients().size();

// The log of the posterior, and Newton's step from there.
struct Slope {
  double height = 0;
  Coefficients step{};
};

Slope SlopeAt(const Coefficients& at, std::span<const Sample> samples, const Coefficients& prior,
              const Coefficients& precision) {
  Slope slope;
  Coefficients gradient{};
  std::array<double, 2 * kTerms - 1> moments{};
  for (const auto& [x, positive, negative] : samples) {
    const double log_odds = at[0] + x * (at[1] + x * at[2]);
    const double tail = std::exp(-std::abs(log_odds));
    const double p = (log_odds > 0 ? 1 : tail) / (1 + tail);
    const double total = positive + negative;
    slope.height -=
        total * std::log1p(tail) + std::abs(log_odds) * (log_odds > 0 ? negative : positive);
    double power = 1;
    for (size_t i = 0; i < moments.size(); ++i, power *= x) {
      if (i < gradient.size()) gradient[i] += power * (positive - total * p);
      moments[i] += power * total * p * (1 - p);
    }
  }
  std::array<Coefficients, kTerms> curvature{};
  for (size_t i = 0; i < kTerms; ++i) {
    slope.height -= precision[i] * std::pow(at[i] - prior[i], 2) / 2;
    gradient[i] -= precision[i] * (at[i] - prior[i]);
    curvature[i] = {moments[i], moments[i + 1], moments[i + 2]};
    curvature[i][i] += precision[i];
  }
  // Gaussian elimination. The matrix is positive definite, so it needs no pivoting.
  for (size_t i = 0; i < kTerms; ++i) {
    for (size_t row = 0; row < kTerms; ++row) {
      const double factor = row == i ? 0 : curvature[row][i] / curvature[i][i];
      for (size_t j = 0; j < kTerms; ++j) curvature[row][j] -= factor * curvature[i][j];
      gradient[row] -= factor * gradient[i];
    }
  }
  for (size_t i = 0; i < kTerms; ++i) slope.step[i] = gradient[i] / curvature[i][i];
  return slope;
}

// A fit over all groups, on x made standard by `centre` and `spread`.
struct WholeFit {
  double centre = 0;
  double spread = 1;
  LogisticFit fit;
};

WholeFit FitWhole(std::span<const Group> groups, double curve_precision) {
  Mass positives;
  Mass negatives;
  for (const Group& group : groups) {
    positives += group.positive;
    negatives += group.negative;
  }
  // Platt's smoothed targets, which keep the fit finite where the classes do not overlap.
  const double doubt_positive = 1 / (positives.EffectiveCount() + 2);
  const double doubt_negative = 1 / (negatives.EffectiveCount() + 2);
  const double half_range = groups.front().x / 2 - groups.back().x / 2;
  WholeFit whole{groups.back().x + half_range, half_range > 0 ? half_range : 1};
  const double unit = (positives + negatives).Unit();
  std::vector<Sample> samples;
  for (const Group& group : groups) {
    const double moved =
        doubt_negative * group.negative.weight - doubt_positive * group.positive.weight;
    samples.push_back({(group.x - whole.centre) / whole.spread,
                       (group.positive.weight + moved) / unit,
                       (group.negative.weight - moved) / unit});
  }
  whole.fit = FitLogistic(samples, {std::log(positives.weight / negatives.weight), 0, 0},
                          {kNoPrior, kNoPrior, curve_precision});
  return whole;
}

}  // namespace

Coordinate NaturalCoordinate(const Sweep& sweep, Scale scale) {
  Coordinate x;
  x.reserve(sweep.Steps().size());
  for (const Step& step : sweep.Steps()) {
    x.push_back(scale == Scale::kProbability ? Logit(step.score) : step.score);
  }
  const auto beside = [&](size_t i) { return i < x.size() && std::isfinite(x[i]) ? x[i] : 0; };
  if (!x.empty() && std::isinf(x.front())) x.front() = beside(1) + 1;
  if (!x.empty() && std::isinf(x.back())) x.back() = beside(x.size() - 2) - 1;
  return x;
}

std::vector<Group> Pool(const Sweep& sweep, const Coordinate& coordinate) {
  std::vector<Group> groups;
  if (coordinate.empty()) return groups;
  const double widest = coordinate.front() / kGroupsPerRange - coordinate.back() / kGroupsPerRange;
  double start = 0;
  for (size_t i = 0; i < coordinate.size(); ++i) {
    const Step& step = sweep.Steps()[i];
    if (groups.empty() || start - coordinate[i] > widest ||
        groups.back().positive.weight > kLargestShareOfGroup * sweep.Positives().weight ||
        groups.back().negative.weight > kLargestShareOfGroup * sweep.Negatives().weight) {
      start = coordinate[i];
      groups.push_back({.x = start});
    }
    Group& group = groups.back();
    group.positive += step.positive;
    group.negative += step.negative;
    group.x +=
        (coordinate[i] - group.x) * (step.Weight() / (group.positive + group.negative).weight);
  }
  return groups;
}

LogisticFit FitLogistic(std::span<const Sample> samples, const Coefficients& prior,
                        const Coefficients& prior_precision) {
  constexpr int kMostTrials = 100;
  constexpr double kEnough = 1e-6;  // A smaller rise in the log of the posterior ends the search.
  // The line search backs off faster than it recovers, so that few trials are wasted.
  constexpr double kBackOff = 4;
  constexpr double kRecovery = 2;
  Coefficients at = prior;
  Slope slope = SlopeAt(at, samples, prior, prior_precision);
  double stride = 1;
  for (int trial = 0; trial < kMostTrials; ++trial) {
    Coefficients next = at;
    for (size_t i = 0; i < next.size(); ++i) next[i] += stride * slope.step[i];
    const Slope there = SlopeAt(next, samples, prior, prior_precision);
    const double rise = there.height - slope.height;
    // Also when the step overflowed and the height is not a number.
    if (!(rise > -kEnough)) {
      stride /= kBackOff;
      continue;
    }
    at = next;
    slope = there;
    if (rise < kEnough) break;
    stride = std::min(1.0, kRecovery * stride);
  }
  return {at, slope.height};
}

Platt FitPlatt(std::span<const Group> groups) {
  const auto [centre, spread, fit] = FitWhole(groups, kPinned);
  const double slope = fit.coefficients[1] / spread;
  return {fit.coefficients[0] - slope * centre, slope};
}

double ParabolaFit(std::span<const Group> groups) {
  return FitWhole(groups, kNoPrior).fit.log_likelihood;
}

}  // namespace cutoffd
