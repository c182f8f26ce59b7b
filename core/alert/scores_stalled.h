#pragma once

#include <tuple>
#include <vector>

#include "core/alert/baseline.h"
#include "core/alert/episodes.h"

namespace cutoffd {

// Fires when far fewer scores come than the least that this hour of the week has had.
class ScoresStalled {
 public:
  [[nodiscard]] Finding Step(const TickTime& moment, double scores, double max_share);
  void Relearn();

  auto Members() { return std::tie(baseline_, recent_, days_, steps_, hour_, lulls_, firing_); }

 private:
  [[nodiscard]] Finding Judge(const TickTime& moment, double max_share) const;
  void NoteLulls(double scores);

  Baseline baseline_;
  RollingSum<Part> recent_;  // The scores, and the least that were expected.
  // The same by each hour's own volume, for batches that have empty hours beside them. It is longer
  // than a day, since a daily batch may come late.
  RollingSum<Part, 30> days_;
  size_t steps_ = 0;
  std::vector<double> hour_;  // The scores in each step of the hour so far.
  Part lulls_;                // Of the busy hours, those with a silent step: traffic in batches.
  bool firing_ = false;
};

}  // namespace cutoffd
