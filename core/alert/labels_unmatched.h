#pragma once

#include <tuple>

#include "core/alert/episodes.h"
#include "core/alert/step.h"

namespace cutoffd {

// Fires when far fewer of one source's labels find a score than used to.
//
// While history is short, most labels are for scores from before it. That share only falls, so it
// never fires. A source whose labels have never matched is judged once history is `long_enough`.
class LabelsUnmatched {
 public:
  [[nodiscard]] Finding Step(const LabelCounts& counts, const SourceSpec& source, bool long_enough,
                             double max_share);

  auto Members() { return std::tie(recent_, usual_, usual_steps_, firing_); }

 private:
  [[nodiscard]] Finding Judge(const SourceSpec& source, bool long_enough, double max_share) const;

  RollingSum<Part, kHoursPerWeek> recent_;  // The matched of the labels.
  Part usual_;                              // The same, fading over a month.
  double usual_steps_ = 0;
  bool firing_ = false;
};

}  // namespace cutoffd
