#include "daemon/evaluate/assessment.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "config/error.h"
#include "daemon/export/text_table.h"

namespace cutoffd {
namespace {

constexpr double kRareShare = 0.05;
constexpr double kFewPositives = 100;
constexpr size_t kPlotResolution = 500;

Evidence EvidenceOf(std::vector<LabeledRow> rows, Scale scale, double threshold) {
  Evidence evidence{.scale = scale, .folds = kFileFolds};
  evidence.steps.reserve(rows.size());
  // Folds must be random, and the same for the same rows.
  std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed)
  for (auto row = rows.begin(); row != rows.end();) {
    const double score = row->score;
    std::array<Step, kFileFolds> folds{};
    for (; row != rows.end() && row->score == score; ++row) {
      Step& step = folds.at(random() % kFileFolds);
      (row->positive ? step.positive : step.negative) +=
          {row->weight, row->weight * row->weight, row->weight * row->amount};
    }
    const TierSet flagged = score >= threshold ? 1 : 0;
    for (uint8_t fold = 0; fold < kFileFolds; ++fold) {
      const Step step{score, score, folds.at(fold).positive, folds.at(fold).negative};
      if (step.Weight() > 0)
        evidence.steps.push_back({step, step.Weight(), 1, flagged, flagged, fold});
    }
  }
  return evidence;
}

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
                    .rows = std::ssize(file.rows),
                    .skipped = file.skipped,
                    .scale = job.scale,
                    .point = job.point,
                    .warnings = file.warnings};
  double highest = file.rows.front().score;
  double lowest = file.rows.back().score;
  if (result.scale == Scale::kProbability && (lowest < 0 || highest > 1)) {
    result.scale = Scale::kRaw;
    result.warnings.push_back(fmt::format(
        "Scores run from {:g} to {:g}, outside 0 to 1, so they are taken as raw. See --scale.",
        lowest, highest));
  }
  const double threshold = job.point.threshold.Uniform().value();
  Evidence evidence = EvidenceOf(std::move(file.rows), result.scale, threshold);
  std::optional<Evidence> test_evidence;
  if (test) {
    if (result.scale == Scale::kProbability &&
        (test->rows.back().score < 0 || test->rows.front().score > 1)) {
      throw UsageError(
          fmt::format("{} has scores outside 0 to 1, and {} has none; if they are on one scale, "
                      "name it with --scale",
                      test->name, result.file));
    }
    result.test_file = test->name;
    result.warnings.insert(result.warnings.end(), test->warnings.begin(), test->warnings.end());
    test_evidence = EvidenceOf(std::move(test->rows), result.scale, threshold);
  }

  result.evaluation = Evaluate(evidence, {&job.point, 1},
                               {.in_full = true, .test = test ? &test_evidence.value() : nullptr});
  // Nothing was binned, so ties are real.
  if (result.evaluation.roc_auc) result.evaluation.roc_auc_error_bound = 0;
  AddFindings(result.evaluation, result.warnings);
  if (job.plot)
    result.plot = PlotOf(evidence, {&job.point, 1}, 0, result.evaluation, kPlotResolution);

  if (result.scale == Scale::kProbability) std::tie(lowest, highest) = std::pair(0, 1);
  if (job.curve || job.steps > 0) {
    result.curve =
        Curve(std::move(evidence), {&job.point, 1}, 0, EvenlySpaced(job.steps, highest, lowest));
  }
  return result;
}

}  // namespace cutoffd
