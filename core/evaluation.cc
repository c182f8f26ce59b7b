#include "core/evaluation.h"

#include "core/curve/ranking.h"

namespace cutoffd {

Evaluation Evaluate(std::span<const JudgedStep> steps, std::span<const PointSpec> points,
                    Scale scale, std::optional<double> unseen_from) {
  Sweep sweep;
  for (const JudgedStep& step : steps) sweep.Append(step.step);
  Evaluation evaluation{.positives = sweep.Positives(),
                        .negatives = sweep.Negatives(),
                        .roc_auc = RocAuc(sweep),
                        .roc_auc_error_bound = RocAucErrorBound(sweep),
                        .average_precision = AveragePrecision(sweep)};

  std::vector<std::optional<Costs>> costs;
  for (const PointSpec& point : points) costs.push_back(point.costs);
  const Tariff tariff(costs);
  for (size_t tier = 0; tier < points.size(); ++tier) {
    const TierCuts cuts(steps, tariff, tier);
    PointEvaluation point{.deployed = cuts.Deployed(points[tier].threshold),
                          .empirical = cuts.Cheapest(unseen_from)};
    if (const auto threshold = tariff.AnalyticThreshold(tier, scale)) {
      point.analytic = cuts.At(threshold);
    }
    evaluation.points.push_back(point);
  }
  return evaluation;
}

}  // namespace cutoffd
