#include "core/analysis/quality_row.h"

#include <algorithm>
#include <cmath>

#include "core/stats/ranking.h"

namespace cutoffd {
namespace {

// About this share of the positives lie near enough to a threshold to place it.
constexpr double kShareNearThreshold = 0.3;

// Where the recommendation goes if the odds of fraud are at the ends of their interval.
ThresholdRange RecommendedRange(const Evidence& evidence, double recommended, double log_odds,
                                const Tariff& tariff, const PointSpec& point, size_t tier) {
  const auto at = [&](double factor) {
    Evidence other = evidence;
    for (JudgedStep& step : other.steps) {
      step.step.positive = step.step.positive * factor;
      step.step.positive.square *= factor;
    }
    const std::optional<Cut> cut = Recommend(TierCuts(other, tariff, tier), point.limits).cut;
    return cut ? cut->threshold : std::nullopt;
  };
  const std::optional<double> highest = at(std::exp(-log_odds));
  return {std::min(at(std::exp(log_odds)).value_or(recommended), recommended),
          highest ? std::max(*highest, recommended) : highest};
}

void AddDoubts(Evaluation& figures, const Reading& reading, const Pending& pending,
               const Tariff& tariff) {
  ForEachErrorScenario(reading, pending, [&](const Evidence& other) {
    Widen(figures.roc_auc_interval, figures.roc_auc, RocAuc(other.ToSweep()), 1);
    for (size_t tier = 0; tier < figures.points.size(); ++tier) {
      const Cut& cut = figures.points[tier].deployed;
      CutIntervals& intervals = figures.points[tier].intervals;
      const Cut otherwise = TierCuts(other, tariff, tier).Deployed();
      Widen(intervals.precision, cut.Precision(), otherwise.Precision(), 1);
      Widen(intervals.recall, cut.Recall(), otherwise.Recall(), 1);
      Widen(intervals.cost, cut.cost, otherwise.cost, HUGE_VAL);
    }
  });
  if (const auto& interval = figures.roc_auc_interval) {
    figures.roc_auc_standard_error =
        std::max(figures.roc_auc_standard_error.value(),
                 (interval->back() - interval->front()) / (2 * kIntervalZ));
  }
}

void AddThresholdIntervals(Evaluation& figures, const Evidence& evidence, const Pending& pending,
                           std::span<const PointSpec> points) {
  double variance = 0;
  for (size_t of_class = 0; of_class < pending.classes.size(); ++of_class) {
    const auto& [unflagged, flagged] = pending.classes[of_class];
    const Mass& all = of_class == kPositives ? figures.positives : figures.negatives;
    variance += std::pow(Ratio(unflagged.error + flagged.error, all.weight).value_or(0), 2);
  }
  variance += Ratio(1 / kShareNearThreshold, figures.positives.EffectiveCount()).value_or(0);
  for (size_t tier = 0; tier < points.size(); ++tier) {
    const std::optional<Cut>& cut = figures.points[tier].advice.By(Rule::kRecommended);
    if (!cut || !cut->threshold) continue;
    figures.points[tier].recommended_interval =
        RecommendedRange(evidence, *cut->threshold, kIntervalZ * std::sqrt(variance),
                         TariffOf(points), points[tier], tier);
  }
}

}  // namespace

Evidence FillQuality(QualityRow& row, const Reading& reading, const Pending* pending,
                     std::span<const PointSpec> points, const EvaluationOptions& options) {
  static_cast<Coverage&>(row) = reading.coverage;
  const bool estimated = row.basis == Basis::kEstimated;
  Evidence evidence = estimated ? Completed(reading, *pending) : reading.evidence;
  row.evaluation = Evaluate(evidence, points, options);
  if (pending == nullptr) return evidence;
  const Sweep so_far = reading.evidence.ToSweep();
  row.completeness = pending->CompletenessOf(so_far.Positives(), so_far.Negatives());
  if (!estimated) {
    row.completeness.prior_share.reset();
    return evidence;
  }
  AddDoubts(row.evaluation, reading, *pending, TariffOf(points));
  if (options.in_full) AddThresholdIntervals(row.evaluation, evidence, *pending, points);
  return evidence;
}

}  // namespace cutoffd
