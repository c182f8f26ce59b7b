#include "daemon/export/assessment_output.h"

#include <fmt/core.h>

#include "daemon/export/advice_text.h"
#include "daemon/export/evaluation_json.h"
#include "daemon/text/text_table.h"

namespace cutoffd {
namespace {

std::string Figures(const Evaluation& figures) {
  const auto line = [](std::string_view name, std::optional<double> value, std::string_view note) {
    return value ? fmt::format("{:<19}{}  {}\n", name, Decimals(value), note) : "";
  };
  const auto& interval = figures.roc_auc_interval;
  return '\n' +
         line("ROC AUC", figures.roc_auc,
              interval ? fmt::format("95% interval {:.4f} to {:.4f}", interval->front(),
                                     interval->back())
                       : "chance is 0.5") +
         line("Partial AUC", figures.partial_auc,
              "up to a false-positive rate of 10%; chance is 0.5") +
         line("Average precision", figures.average_precision,
              "chance is the prevalence, " + Decimals(figures.Prevalence())) +
         line("Brier score", figures.brier, "mean squared error; 0 is perfect") +
         line("Calibration error", figures.calibration_error,
              "mean gap between predicted and observed");
}

std::string Confusion(const Cut& cut) {
  TextTable table({"At threshold " + ThresholdText(cut.threshold), "flagged", "not flagged"}, 1);
  table.Add({"positive", Quantity(cut.tp), Quantity(cut.fn)});
  table.Add({"negative", Quantity(cut.fp), Quantity(cut.tn)});
  return table.Render();
}

std::string CostsLine(const Costs& costs) {
  const Price& missed = costs.false_negative;
  return fmt::format(
      "\nA false positive costs {:g}, {}and a missed positive {:g}{}.\n",
      costs.false_positive.fixed,
      costs.true_positive.fixed > 0
          ? fmt::format("a true positive {:g}, ", costs.true_positive.fixed)
          : "",
      missed.fixed,
      missed.per_amount > 0 ? fmt::format(" plus {:g} times its amount", missed.per_amount) : "");
}

std::string Reliability(const Calibration& calibration) {
  constexpr double kLeastRowsPerBand = 20;
  TextTable table({"scores from", "rows", "predicted", "observed"}, 0);
  double rows = 0;
  for (const Band& band : calibration.reliability) {
    rows += (band.positive + band.negative).EffectiveCount();
    table.Add({fmt::format("{:.4g}", band.from), Quantity(band.Weight()), Percent(band.predicted),
               Percent(band.Observed())});
  }
  return rows >= kLeastRowsPerBand * static_cast<double>(calibration.reliability.size())
             ? table.Render()
             : "";
}

std::string Steps(std::span<const Cut> curve) {
  TextTable table({"threshold", "tp", "fp", "TPR", "FPR", "precision", "cost"}, 0);
  for (const Cut& cut : curve) {
    table.Add({ThresholdText(cut.threshold), Quantity(cut.tp), Quantity(cut.fp),
               Decimals(cut.Recall()), Decimals(cut.Fpr()), Decimals(cut.Precision()),
               Quantity(cut.cost)});
  }
  return table.Render();
}

}  // namespace

std::string AssessmentText(const Assessment& assessment) {
  const Evaluation& figures = assessment.evaluation;
  const PointEvaluation& point = figures.points[0];
  const std::string held_out = assessment.test_file.value_or(fmt::format(
      "held-out rows (cross-fitted in {} folds, as there is no --test file)", kFileFolds));
  std::string out =
      fmt::format("{}: {} rows, with {} positives ({}) and {} negatives\n", assessment.file,
                  assessment.rows, Quantity(figures.positives.weight),
                  Percent(figures.Prevalence()), Quantity(figures.negatives.weight));
  out += Figures(figures) + Reliability(figures.calibration.value()) + Confusion(point.deployed) +
         CostsLine(assessment.point.costs.value()) +
         AdviceText(point, assessment.point.limits, {.flags = "flagged", .held_out = held_out});
  if (assessment.curve) out += Steps(*assessment.curve);
  out += fmt::format("\n{}\n", kIndependenceNote);
  if (!assessment.warnings.empty()) out += '\n';
  for (const std::string& warning : assessment.warnings) out += "Warning: " + warning + '\n';
  return out;
}

std::string AssessmentJson(const Assessment& assessment) {
  JsonWriter json;
  json.Object([&] {
    json.Key("rows").Value(assessment.rows);
    json.Key("skipped").Value(assessment.skipped);
    json.Key("scale").Value(Name(assessment.scale));
    json.Key("validation").Value(assessment.test_file ? "test_file" : "cross_fit");
    json.Key("intervals_assume").Value("independent_rows");
    WriteEvaluation(json, assessment.evaluation, {&assessment.point, 1});
    if (assessment.curve) WriteCurve(json, *assessment.curve);
  });
  return json.Finish();
}

}  // namespace cutoffd
