#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/evaluate/assessment.h"
#include "daemon/export/assessment_output.h"
#include "daemon/export/page.h"
#include "daemon/export/page_json.h"
#include "daemon/export/svg.h"
#include "daemon/log.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

PointSpec PointOf(const EvaluateOptions& options) {
  const auto cost = [](std::string_view option, const std::string& text) {
    return NumberArgument(option, text, 0, kMaxCost);
  };
  const auto share = [](std::string_view option, const std::string& text) {
    return NumberArgument(option, text, 0, 1);
  };
  const std::optional<double> per_amount = cost("--cost-fn-per-amount", options.cost_fn_per_amount);
  PointSpec point{
      .name = "default",
      .threshold =
          {NumberArgument("--threshold", options.threshold, -HUGE_VAL, HUGE_VAL).value_or(0.5)},
      .costs =
          Costs{.false_positive = {cost("--cost-fp", options.cost_fp).value_or(1)},
                .true_positive = {cost("--cost-tp", options.cost_tp).value_or(0)},
                .false_negative = {cost("--cost-fn", options.cost_fn).value_or(per_amount ? 0 : 1),
                                   per_amount.value_or(0)}}};
  point.limits[Limit::kMinRecall] = share("--min-recall", options.min_recall);
  point.limits[Limit::kMinPrecision] = share("--min-precision", options.min_precision);
  point.limits[Limit::kMaxFpr] = share("--max-fpr", options.max_fpr);
  point.limits[Limit::kMaxFlaggedPerDay] =
      NumberArgument("--max-flagged", options.max_flagged, 0, HUGE_VAL);
  return point;
}

Scale ScaleOf(const std::string& name) {
  for (const Scale scale : {Scale::kProbability, Scale::kLogit, Scale::kRaw}) {
    if (Name(scale) == Comparable(name)) return scale;
  }
  throw UsageError(
      fmt::format("--scale: expected probability, logit or raw, but found '{}'", name));
}

}  // namespace

void EvaluateCommand(const EvaluateOptions& options) {
  AssessmentJob job{PointOf(options), ScaleOf(options.scale), options.curve, options.steps,
                    !(options.pictures.html + options.pictures.svg).empty()};
  Columns columns{options.score, options.label, options.weight, options.amount};
  if (!options.positive.empty()) columns.positive = options.positive;
  if (columns.amount.empty() && job.point.costs.value().false_negative.per_amount > 0)
    columns.amount = "amount";
  if (options.test == options.file)
    throw UsageError("--test must be another file than the one that is evaluated");

  LabeledFile file = ReadLabeledFile(options.file, columns);
  std::optional<LabeledFile> test;
  if (!options.test.empty()) test = ReadLabeledFile(options.test, columns);
  if (std::optional<double>& most = job.point.limits[Limit::kMaxFlaggedPerDay]; most && *most < 1) {
    *most *= file.rows.Weight();
  }
  const Assessment assessment = Assess(std::move(file), std::move(test), job);
  // The text has the warnings in it, but one who sends it to a file should see them too.
  if (options.json || isatty(STDOUT_FILENO) == 0) {
    for (const std::string& warning : assessment.warnings) log::Warning("{}", warning);
  }
  const std::string subject =
      fmt::format("{} in {}", Printable(options.score),
                  Printable(std::filesystem::path(assessment.file).filename().string()));
  if (!options.pictures.html.empty()) {
    WriteResult(options.pictures.html,
                Page(SavedJson({subject, assessment.warnings, {}, {FileAnswerJson(assessment)}})));
  }
  if (!options.pictures.svg.empty())
    WriteResults(options.pictures.svg,
                 SvgPlots(subject, assessment.evaluation, assessment.plot.value()));
  PrintResult(options.json ? AssessmentJson(assessment) : AssessmentText(assessment));
}

}  // namespace cutoffd
