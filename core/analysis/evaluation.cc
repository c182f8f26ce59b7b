#include "core/analysis/evaluation.h"

#include <cmath>

#include "core/stats/ranking.h"

namespace cutoffd {
namespace {

Evaluation CurveFigures(const Evidence& evidence, bool in_full) {
  const Sweep sweep = evidence.ToSweep();
  Evaluation figures{.positives = sweep.Positives(),
                     .negatives = sweep.Negatives(),
                     .roc_auc = RocAuc(sweep),
                     .roc_auc_error_bound = RocAucErrorBound(sweep),
                     .partial_auc = PartialAuc(sweep, kPartialAucFpr),
                     .average_precision = AveragePrecision(sweep),
                     .brier = Brier(sweep, evidence.scale),
                     .calibration_error = CalibrationError(sweep, evidence.scale)};
  if (const std::optional<double> variance = RocAucVariance(sweep)) {
    const double error = figures.roc_auc_standard_error.emplace(std::sqrt(*variance));
    const double auc = figures.roc_auc.value();
    figures.roc_auc_interval = {std::max(auc - kIntervalZ * error, 0.0),
                                std::min(auc + kIntervalZ * error, 1.0)};
  }
  if (in_full) figures.calibration = Calibrate(sweep, evidence.scale);
  return figures;
}

}  // namespace

Tariff TariffOf(std::span<const PointSpec> points) {
  std::vector<std::optional<Costs>> costs;
  for (const PointSpec& point : points) costs.push_back(point.costs);
  if (costs.empty()) costs.emplace_back();
  return Tariff(costs);
}

Evaluation Evaluate(const Evidence& evidence, std::span<const PointSpec> points,
                    const EvaluationOptions& options) {
  Evaluation evaluation = CurveFigures(evidence, options.in_full);
  const Tariff tariff = TariffOf(points);
  for (size_t tier = 0; tier < points.size(); ++tier) {
    const Limits& limits = points[tier].limits;
    const TierCuts cuts(evidence, tariff, tier);
    PointEvaluation& point = evaluation.points.emplace_back(
        cuts.Deployed(), DeployedIntervals(cuts), options.advice ? Advise(cuts, limits) : Advice());
    point.deployed.threshold = points[tier].threshold.Uniform();
    const std::optional<Cut>& recommended = point.advice.By(Rule::kRecommended);
    if (recommended && options.savings) {
      point.held_out = options.test != nullptr
                           ? Validate(TierCuts(*options.test, tariff, tier), *recommended)
                           : CrossFit(evidence, tariff, tier, limits);
    }
  }
  return evaluation;
}

std::vector<Cut> Curve(Evidence evidence, std::span<const PointSpec> points, size_t tier,
                       std::span<const double> thresholds) {
  evidence.unseen_from.reset();
  for (JudgedStep& step : evidence.steps) step.judged = 0xFF;
  const Tariff tariff = TariffOf(points);
  std::vector<Cut> curve;
  Cut above;
  const auto fill_down_to = [&](double threshold) {
    while (curve.size() < thresholds.size() && thresholds[curve.size()] > threshold) {
      above.threshold = thresholds[curve.size()];
      curve.push_back(above);
    }
  };
  TierCuts(evidence, tariff, tier).ForEach([&](const Cut& cut) {
    if (cut.threshold && thresholds.empty()) curve.push_back(cut);
    if (cut.threshold) fill_down_to(*cut.threshold);
    above = cut;
  });
  fill_down_to(-HUGE_VAL);
  return curve;
}

}  // namespace cutoffd
