#include "core/analysis/plot.h"

#include <algorithm>
#include <cmath>

namespace cutoffd {
namespace {

// The highest score with at least this share of the weight at or above it.
double ScoreAbove(const Evidence& evidence, double share) {
  double all = 0;
  for (const JudgedStep& step : evidence.steps) all += step.step.Weight();
  double above = 0;
  for (const JudgedStep& step : evidence.steps) {
    above += step.step.Weight();
    if (above > 0 && above >= share * all) return step.step.threshold;
  }
  return 0;
}

// Evenly spaced in the logarithm, and of two digits, so that they split no bin.
std::vector<double> LogarithmicEdges(double lowest) {
  std::vector<double> edges;
  for (int decades =
           std::clamp(static_cast<int>(std::ceil(-std::log10(std::max(lowest, 1e-9)))), 2, 7);
       decades > 0; --decades) {
    for (const int digits : {10, 15, 22, 33, 47, 68})
      edges.push_back(digits / std::pow(10, decades + 1));
  }
  edges.push_back(1);
  return edges;
}

std::vector<double> LinearEdges(double lowest, double highest) {
  const double width = highest / 50 - lowest / 50 > 0 ? highest / 50 - lowest / 50
                                                      : std::max(std::abs(highest) / 50, 0.02);
  const double unit = std::pow(10, std::floor(std::log10(width)));
  const double steps = width <= unit ? 1 : width <= 2 * unit ? 2 : width <= 5 * unit ? 5 : 10;
  // Dividing gives the very double that a round score is typed as.
  const auto edge = [&](double n) {
    return unit < 1 ? n * steps / std::round(1 / unit) : n * steps * unit;
  };
  const double first = std::floor(lowest / (steps * unit));
  std::vector<double> edges{edge(first)};
  for (int n = 1; n <= 52 && (n == 1 || edges.back() < highest); ++n)
    edges.push_back(edge(first + n));
  return edges;
}

ScoreHistogram HistogramOf(const Evidence& evidence) {
  const bool probabilities = evidence.scale == Scale::kProbability;
  ScoreHistogram histogram{.logarithmic = probabilities && ScoreAbove(evidence, 0.5) < 0.05};
  histogram.edges = histogram.logarithmic ? LogarithmicEdges(ScoreAbove(evidence, 0.98))
                    : probabilities
                        ? LinearEdges(0, 1)
                        : LinearEdges(ScoreAbove(evidence, 0.999), ScoreAbove(evidence, 0));
  size_t band = histogram.edges.size() - 2;
  histogram.positives = histogram.negatives = std::vector<double>(band + 1);
  for (const JudgedStep& step : evidence.steps) {
    while (band > 0 && step.step.threshold < histogram.edges[band]) --band;
    histogram.positives[band] += step.step.positive.weight;
    histogram.negatives[band] += step.step.negative.weight;
  }
  return histogram;
}

// Thresholds between which neither rate, nor the logarithm of the flags, nor the score moves far.
std::vector<double> Landmarks(const Evidence& evidence, const Evaluation& figures,
                              const ScoreHistogram& axis, size_t resolution) {
  const auto along = [&](double score) {
    const auto place = [&](double x) { return axis.logarithmic ? std::log(x) : x / 2; };
    const double lowest = place(axis.edges.front());
    return (place(std::clamp(score, axis.edges.front(), axis.edges.back())) - lowest) /
           (place(axis.edges.back()) - lowest);
  };
  const double log_all = std::log1p(figures.positives.weight + figures.negatives.weight);
  std::vector<double> thresholds;
  double tp = 0;
  double fp = 0;
  double next = -HUGE_VAL;
  double lowest = 0;
  for (const JudgedStep& judged : evidence.steps) {
    const Step& step = judged.step;
    if (step.Weight() == 0) continue;
    lowest = step.threshold;
    tp += step.positive.weight;
    fp += step.negative.weight;
    const double way = Ratio(tp, figures.positives.weight).value_or(0) +
                       Ratio(fp, figures.negatives.weight).value_or(0) +
                       std::log1p(tp + fp) / log_all - along(lowest);
    if (way < next) continue;
    thresholds.push_back(lowest);
    next = way + 1 / static_cast<double>(resolution);
  }
  if (thresholds.empty()) return thresholds;
  thresholds.push_back(lowest);
  for (const PointEvaluation& point : figures.points) {
    if (point.deployed.threshold) thresholds.push_back(*point.deployed.threshold);
    for (const std::optional<Cut>& cut : point.advice.cuts) {
      if (cut && cut->threshold) thresholds.push_back(*cut->threshold);
    }
  }
  std::ranges::sort(thresholds, std::greater());
  thresholds.erase(std::ranges::unique(thresholds).begin(), thresholds.end());
  return thresholds;
}

}  // namespace

Plot PlotOf(const Evidence& evidence, std::span<const PointSpec> points, size_t tier,
            const Evaluation& figures, size_t resolution) {
  Plot plot{.histogram = HistogramOf(evidence)};
  const std::vector<double> thresholds =
      resolution > 0 ? Landmarks(evidence, figures, plot.histogram, resolution)
                     : std::vector<double>();
  plot.curve = Curve(evidence, points, tier, thresholds);
  const auto nothing = [&](std::span<const PointSpec> priced) {
    return Curve(evidence, priced, tier, std::array{HUGE_VAL})[0].cost;
  };
  plot.cost_of_flagging_nothing = nothing(points);
  const auto slopes = [&](const Costs& unit) {
    std::vector<PointSpec> priced(points.begin(), points.end());
    priced.resize(std::max<size_t>(priced.size(), 1));
    for (size_t other = 0; other < priced.size(); ++other) {
      if (other == 0 || other == tier || priced[other].costs) priced[other].costs.emplace();
    }
    priced[0].costs->false_negative = unit.false_negative;
    priced[tier].costs->false_positive = unit.false_positive;
    std::vector<double> costs;
    for (const Cut& cut : Curve(evidence, priced, tier, thresholds))
      costs.push_back(cut.cost.value());
    costs.push_back(nothing(priced).value());
    return costs;
  };
  plot.per_false_positive = slopes({.false_positive = {.fixed = 1}});
  plot.per_false_negative = slopes({.false_negative = {.fixed = 1}});
  plot.per_missed_amount = slopes({.false_negative = {.per_amount = 1}});
  return plot;
}

}  // namespace cutoffd
