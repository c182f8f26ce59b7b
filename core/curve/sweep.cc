#include "core/curve/sweep.h"

#include "core/invariant.h"

namespace cutoffd {

void Sweep::Append(const Step& step) {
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

}  // namespace cutoffd
