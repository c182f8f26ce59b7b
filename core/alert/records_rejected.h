#pragma once

#include <array>
#include <tuple>

#include "core/alert/episodes.h"
#include "core/alert/step.h"

namespace cutoffd {

// Fires when clearly more than a share of the score records, or of the label records, are rejected.
class RecordsRejected {
 public:
  [[nodiscard]] Finding Step(const StepCounts& counts, double min_share);

  auto Members() { return std::tie(recent_, firing_); }

 private:
  // For scores and for labels, since labels may be too few to show among the scores.
  std::array<RollingSum<Part>, 2> recent_;
  std::array<bool, 2> firing_{};
};

}  // namespace cutoffd
