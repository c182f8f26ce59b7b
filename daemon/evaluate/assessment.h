#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/evaluation.h"
#include "core/analysis/plot.h"
#include "daemon/evaluate/labeled_file.h"

namespace cutoffd {

struct AssessmentJob {
  PointSpec point;  // Its limit on flags is for the whole file.
  Scale scale = Scale::kProbability;
  bool curve = false;
  size_t steps = 0;  // If not 0, the curve is at this many evenly spaced thresholds.
  bool plot = false;
};

inline constexpr std::string_view kIndependenceNote =
    "Intervals and savings assume independent rows. If rows come in clusters, such as the payments "
    "of one card or the lines of one order, the figures are less certain than they look.";

// The exact figures of one labeled file.
struct Assessment {
  std::string file;
  std::optional<std::string> test_file;
  int64_t rows = 0;
  int64_t skipped = 0;
  Scale scale = Scale::kProbability;
  PointSpec point;
  Evaluation evaluation;
  std::optional<std::vector<Cut>> curve;
  std::optional<Plot> plot;
  std::vector<std::string> warnings;  // Sentences.
};

// Scores that cannot be probabilities are taken as raw, with a warning.
[[nodiscard]] Assessment Assess(LabeledFile file, std::optional<LabeledFile> test,
                                const AssessmentJob& job);

}  // namespace cutoffd
