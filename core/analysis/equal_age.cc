#include "core/analysis/equal_age.h"

#include <algorithm>
#include <cmath>

namespace cutoffd {
namespace {

constexpr double kZ = 3.5;

// The share of a group's labels that have come, over all its cohorts.
double ShareReported(const Development& development) {
  double reported = 0;
  double expected = 0;
  for (size_t d = 0; d < development.expected.size(); ++d) {
    reported += development.expected[d].weight * development.share_reported[d];
    expected += development.expected[d].weight;
  }
  return Ratio(reported, expected).value_or(0);
}

// A figure, and the interval that chance alone gives it.
struct Figure {
  std::optional<double> value;
  std::optional<Interval> interval;
};

AtEqualAge Compare(const Figure& own, const Figure& previous, bool enough, double least) {
  AtEqualAge result{own.value, previous.value};
  if (!enough || !own.interval || !previous.interval) return result;
  const double gap = own.value.value() - previous.value.value();
  const size_t side = gap > 0 ? 0 : 1;
  const double error = std::hypot(*own.value - own.interval->at(side),
                                  *previous.value - previous.interval->at(1 - side)) /
                       kIntervalZ;
  using Finding = AtEqualAge::Finding;
  result.finding = std::abs(gap) < std::max(least, kZ * error) ? Finding::kSimilar
                   : gap > 0                                   ? Finding::kBetter
                                                               : Finding::kWorse;
  return result;
}

}  // namespace

void CompareAtEqualAge(const MonitorSpec& spec, const Forecaster& forecaster, SegmentId own,
                       SegmentId previous, VersionReport& report) {
  const SegmentForecast newer = forecaster.Of(own);
  const SegmentForecast older = forecaster.Of(previous);
  if (newer.cohorts.empty() || older.cohorts.empty() || newer.classes.empty()) return;
  const auto read = [&](SegmentId segment, const SegmentForecast& forecast) {
    return Read(forecaster.Take(segment, {forecast.cohorts.front().slice.start,
                                          forecast.cohorts.back().slice.end}),
                spec)
        .evidence;
  };
  ByClass<ByGroup<double>> kept{{{1, 1}, {1, 1}}};
  for (size_t of_class = 0; of_class < newer.classes.size(); ++of_class) {
    for (const size_t group : {kUnflagged, kFlagged}) {
      kept[of_class][group] = Ratio(ShareReported(newer.classes[of_class][group]),
                                    ShareReported(older.classes[of_class][group]))
                                  .value_or(1);
    }
  }
  Evidence thinned = read(previous, older);
  for (JudgedStep& judged : thinned.steps) {
    const size_t group = judged.flagged != 0 ? kFlagged : kUnflagged;
    Step& step = judged.step;
    if (spec.unlabeled == Unlabeled::kNegative)
      step.negative += step.positive * std::max(1 - kept[kPositives][group], 0.0);
    step.positive = step.positive * kept[kPositives][group];
    step.negative = step.negative * kept[kNegatives][group];
  }
  const Evaluation now = Evaluate(read(own, newer), spec.points, {.advice = false});
  const Evaluation before = Evaluate(thinned, spec.points, {.advice = false});
  const bool enough = now.positives.IsEnough() && now.negatives.IsEnough() &&
                      before.positives.IsEnough() && before.negatives.IsEnough();
  report.roc_auc =
      Compare({now.roc_auc, now.roc_auc_interval}, {before.roc_auc, before.roc_auc_interval},
              enough, spec.alerts.Get(kMinRocAucDrop) / 2);
  // Fraud itself changes from week to week, and moves these two more than it does the AUC.
  constexpr double kLeastRelativeGap = 0.1;
  for (size_t tier = 0; tier < spec.points.size(); ++tier) {
    const PointEvaluation& a = now.points[tier];
    const PointEvaluation& b = before.points[tier];
    report.points[tier].precision = Compare({a.deployed.Precision(), a.intervals.precision},
                                            {b.deployed.Precision(), b.intervals.precision}, enough,
                                            kLeastRelativeGap * b.deployed.Precision().value_or(0));
    report.points[tier].recall = Compare({a.deployed.Recall(), a.intervals.recall},
                                         {b.deployed.Recall(), b.intervals.recall}, enough,
                                         kLeastRelativeGap * b.deployed.Recall().value_or(0));
  }
}

}  // namespace cutoffd
