#include "core/curve/ranking.h"

namespace cutoffd {

std::optional<double> RocAuc(const Sweep& sweep) {
  double positives_above = 0;
  double pairs = 0;
  for (const Step& step : sweep.Steps()) {
    pairs += step.negative.weight * (positives_above + step.positive.weight / 2);
    positives_above += step.positive.weight;
  }
  return Ratio(pairs, sweep.Positives() * sweep.Negatives());
}

std::optional<double> RocAucErrorBound(const Sweep& sweep) {
  double tied_pairs = 0;
  for (const Step& step : sweep.Steps()) tied_pairs += step.positive.weight * step.negative.weight;
  return Ratio(tied_pairs / 2, sweep.Positives() * sweep.Negatives());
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
  return Ratio(sum, sweep.Positives());
}

}  // namespace cutoffd
