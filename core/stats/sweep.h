#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/invariant.h"

namespace cutoffd {

// Undefined when `whole` is zero.
[[nodiscard]] inline std::optional<double> Ratio(double part, double whole) {
  return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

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

// The events that become flagged as the threshold falls to `threshold`.
struct Step {
  double threshold = 0;
  double score = 0;  // That stands for them: the middle of a bin, or else the threshold.
  Mass positive;
  Mass negative;

  [[nodiscard]] double Weight() const { return positive.weight + negative.weight; }
};

// Steps by strictly descending threshold, none of them empty. Every curve figure comes from this,
// whether the steps are histogram bins or distinct scores.
class Sweep {
 public:
  // Thresholds must not rise. A repeated one joins the step before it.
  void Append(const Step& step) {
    if (step.Weight() == 0) return;
    Invariant(steps_.empty() || step.threshold <= steps_.back().threshold, "a sweep descends");
    if (steps_.empty() || step.threshold < steps_.back().threshold) {
      steps_.push_back({.threshold = step.threshold, .score = step.score});
    }
    steps_.back().positive += step.positive;
    steps_.back().negative += step.negative;
    positives_ += step.positive;
    negatives_ += step.negative;
  }
  void Reserve(size_t steps) { steps_.reserve(steps); }

  [[nodiscard]] std::span<const Step> Steps() const { return steps_; }
  [[nodiscard]] const Mass& Positives() const { return positives_; }
  [[nodiscard]] const Mass& Negatives() const { return negatives_; }
  [[nodiscard]] double Weight() const { return positives_.weight + negatives_.weight; }
  [[nodiscard]] bool IsEnough() const { return positives_.IsEnough() && negatives_.IsEnough(); }
  [[nodiscard]] double Pairs() const { return positives_.weight * negatives_.weight; }

 private:
  std::vector<Step> steps_;
  Mass positives_;
  Mass negatives_;
};

}  // namespace cutoffd
