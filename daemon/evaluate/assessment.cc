#include "daemon/evaluate/assessment.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "daemon/text/text_table.h"

namespace cutoffd {
namespace {

constexpr double kRareShare = 0.05;
constexpr double kFewPositives = 100;
constexpr size_t kPlotResolution = 500;

std::vector<double> EvenlySpaced(size_t steps, double highest, double lowest) {
  std::vector<double> thresholds;
  for (size_t left = steps; left-- > 0;) {
    // Dividing gives the very double that a round threshold is typed as.
    thresholds.push_back(
        std::lerp(lowest, highest, static_cast<double>(left) / static_cast<double>(steps - 1)));
  }
  return thresholds;
}

void AddFindings(const Evaluation& figures, std::vector<std::string>& warnings) {
  if (!figures.roc_auc) {
    warnings.emplace_back("The rows do not hold both classes, so most figures are undefined.");
    return;
  }
  if (*figures.roc_auc < 0.5) {
    const bool clearly = figures.roc_auc_interval && figures.roc_auc_interval->back() < 0.5;
    warnings.push_back(
        fmt::format("ROC AUC is {}below 0.5: the labels {} swapped, or high scores mean "
                    "legitimate. See --positive.",
                    clearly ? "clearly " : "", clearly ? "are probably" : "may be"));
  }
  if (figures.Prevalence() < kRareShare) {
    warnings.push_back(
        fmt::format("Positives are rare ({}), so ROC AUC flatters the model. Go by precision and "
                    "average precision.",
                    Percent(figures.Prevalence())));
  }
  if (figures.positives.EffectiveCount() < kFewPositives) {
    warnings.push_back(fmt::format("With only {:.0f} positives, every figure is uncertain.",
                                   figures.positives.EffectiveCount()));
  }
  if (const std::optional<Band> band = WorstBand(figures.calibration.value().reliability)) {
    warnings.push_back(
        fmt::format("Calibration is poor: where the scores claim {}, {} were positive. Do not use "
                    "the analytic threshold.",
                    Percent(band->predicted), Percent(band->Observed())));
  }
}

}  // namespace

Assessment Assess(LabeledFile file, std::optional<LabeledFile> test, const AssessmentJob& job) {
  Assessment result{.file = file.name,
                    .rows = static_cast<int64_t>(file.rows.Size()),
                    .skipped = file.skipped,
                    .scale = job.scale,
                    .point = job.point,
                    .warnings = file.warnings};
  double highest = file.rows.Highest();
  double lowest = file.rows.Lowest();
  if (result.scale == Scale::kProbability && (lowest < 0 || highest > 1)) {
    result.scale = Scale::kRaw;
    result.warnings.push_back(fmt::format(
        "Scores run from {:g} to {:g}, outside 0 to 1, so they are taken as raw. See --scale.",
        lowest, highest));
  }
  const double threshold = job.point.threshold.Uniform().value();
  if (result.scale == Scale::kProbability) std::tie(lowest, highest) = std::pair(0, 1);
  const std::vector<double> steps = EvenlySpaced(job.steps, highest, lowest);
  std::vector<double> cuts = steps;
  if (const auto analytic = TariffOf({&job.point, 1}).AnalyticThreshold(0, result.scale))
    cuts.push_back(*analytic);
  Evidence evidence = std::exchange(file.rows, {})
                          .ToEvidence(result.scale, threshold, !job.curve || job.steps > 0, cuts);
  std::optional<Evidence> test_evidence;
  if (test) {
    if (result.scale == Scale::kProbability &&
        (test->rows.Lowest() < 0 || test->rows.Highest() > 1)) {
      throw UsageError(
          fmt::format("{} has scores outside 0 to 1, and {} has none; if they are on one scale, "
                      "name it with --scale",
                      test->name, result.file));
    }
    result.test_file = test->name;
    result.warnings.insert(result.warnings.end(), test->warnings.begin(), test->warnings.end());
    // The recommended threshold will be one of these.
    for (const JudgedStep& step : evidence.steps) cuts.push_back(step.step.threshold);
    test_evidence = std::exchange(test->rows, {}).ToEvidence(result.scale, threshold, true, cuts);
  }

  result.evaluation = Evaluate(evidence, {&job.point, 1},
                               {.in_full = true, .test = test ? &test_evidence.value() : nullptr});
  // Nothing was binned, so ties are real.
  if (result.evaluation.roc_auc) result.evaluation.roc_auc_error_bound = 0;
  AddFindings(result.evaluation, result.warnings);
  if (job.plot)
    result.plot = PlotOf(evidence, {&job.point, 1}, 0, result.evaluation, kPlotResolution);

  if (job.curve || job.steps > 0) {
    result.curve = Curve(std::move(evidence), {&job.point, 1}, 0, steps);
  }
  return result;
}

}  // namespace cutoffd
