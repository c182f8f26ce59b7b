#include "core/stats/ranking.h"

#include <algorithm>
#include <cmath>

namespace cutoffd {

std::optional<double> RocAuc(const Sweep& sweep) {
  double positives_above = 0;
  double pairs = 0;
  for (const Step& step : sweep.Steps()) {
    pairs += step.negative.weight * (positives_above + step.positive.weight / 2);
    positives_above += step.positive.weight;
  }
  return Ratio(pairs, sweep.Pairs());
}

std::optional<double> RocAucErrorBound(const Sweep& sweep) {
  double tied_pairs = 0;
  for (const Step& step : sweep.Steps()) tied_pairs += step.positive.weight * step.negative.weight;
  return Ratio(tied_pairs / 2, sweep.Pairs());
}

std::optional<double> RocAucVariance(const Sweep& sweep) {
  const std::optional<double> auc = RocAuc(sweep);
  const Mass& positives = sweep.Positives();
  const Mass& negatives = sweep.Negatives();
  constexpr double kOne = 1 + 1e-9;
  if (!auc || positives.EffectiveCount() <= kOne || negatives.EffectiveCount() <= kOne) {
    return std::nullopt;
  }
  // An event's placement is the share of the other class that it is ranked rightly against.
  double tpr = 0;
  double fpr = 0;
  double of_positives = 0;
  double of_negatives = 0;
  for (const Step& step : sweep.Steps()) {
    const double rise = step.positive.weight / positives.weight;
    const double run = step.negative.weight / negatives.weight;
    of_positives += step.positive.square * std::pow(1 - fpr - run / 2 - *auc, 2);
    of_negatives += step.negative.square * std::pow(tpr + rise / 2 - *auc, 2);
    tpr += rise;
    fpr += run;
  }
  return of_positives / positives.square / (positives.EffectiveCount() - 1) +
         of_negatives / negatives.square / (negatives.EffectiveCount() - 1);
}

std::optional<double> PartialAuc(const Sweep& sweep, double max_fpr) {
  if (sweep.Pairs() == 0) return std::nullopt;
  double tpr = 0;
  double fpr = 0;
  double area = 0;
  for (const Step& step : sweep.Steps()) {
    if (fpr >= max_fpr) break;
    const double rise = step.positive.weight / sweep.Positives().weight;
    const double run = step.negative.weight / sweep.Negatives().weight;
    const double within = std::min(run, max_fpr - fpr);
    if (run > 0) area += within * (tpr + rise * within / run / 2);
    tpr += rise;
    fpr += run;
  }
  const double chance = max_fpr * max_fpr / 2;
  return (1 + (area - chance) / (max_fpr - chance)) / 2;
}

std::optional<double> AveragePrecision(const Sweep& sweep) {
  double tp = 0;
  double fp = 0;
  double sum = 0;
  for (const Step& step : sweep.Steps()) {
    tp += step.positive.weight;
    fp += step.negative.weight;
    sum += step.positive.weight * tp / (tp + fp);
  }
  return Ratio(sum, sweep.Positives().weight);
}

}  // namespace cutoffd
