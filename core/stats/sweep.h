#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/base/invariant.h"
#include "core/model/mass.h"

namespace cutoffd {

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
