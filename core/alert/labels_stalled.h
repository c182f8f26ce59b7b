#pragma once

#include <optional>
#include <tuple>

#include "core/alert/episodes.h"
#include "core/alert/step.h"

namespace cutoffd {

// Fires when one label source has been quiet, while scores came, for longer than it should be.
class LabelsStalled {
 public:
  [[nodiscard]] Finding Step(const TickTime& moment, bool has_scores, bool has_labels,
                             const SourceSpec& source, Duration min_quiet);

  auto Members() { return std::tie(quiet_, idle_, age_, arrivals_, longest_, last_alarming_); }

 private:
  // None until the source has shown its rhythm.
  [[nodiscard]] std::optional<Duration> Patience(const SourceSpec& source,
                                                 Duration min_quiet) const;

  Duration quiet_{};  // From the last label to the last score.
  Duration idle_{};   // Since then.
  Duration age_{};    // From the first label to the last.
  int64_t arrivals_ = 0;
  Duration longest_{};  // Of the gaps that are normal.
  Duration last_alarming_{};
};

}  // namespace cutoffd
