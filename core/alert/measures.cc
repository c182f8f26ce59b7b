#include "core/alert/measures.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/analysis/evaluation.h"
#include "core/stats/ranking.h"

namespace cutoffd {
namespace {

// A reference holds every day of the week. It is cut into blocks to learn how its days differ: at
// most this many, of whole days, and with about this many positives each.
constexpr double kLeastReferenceDays = 6.5;
constexpr double kMostBlocks = 21;
constexpr double kPositivesPerBlock = 6;

}  // namespace

Measures Measured(const LabeledWindow& labeled, const MonitorSpec& spec, double least_count) {
  Measures measures;
  const Sweep& sweep = labeled.sweep;
  if (std::min(sweep.Positives().EffectiveCount(), sweep.Negatives().EffectiveCount()) <
      least_count)
    return measures;
  measures[{kAuc, ""}] = {RocAuc(sweep).value(), RocAucVariance(sweep).value()};
  measures[{kCoverage, ""}] = {labeled.reading.coverage.LabelCoverage().value()};

  const Tariff tariff = TariffOf(spec.points);
  for (size_t tier = 0; tier < spec.points.size(); ++tier) {
    Mass flagged;
    for (const JudgedStep& step : labeled.reading.evidence.steps) {
      if ((step.flagged_today & 1U << tier) != 0)
        flagged += step.step.positive + step.step.negative;
    }
    const Cut cut = TierCuts(labeled.reading.evidence, tariff, tier).Today();
    const auto add = [&](const char* figure, std::optional<double> share, double count) {
      if (!share || count < least_count) return;
      // Agresti and Coull's, so that a share of 0 or 1 has a variance too.
      const double eased = (*share * count + 2) / (count + 4);
      measures[{figure, spec.points[tier].name}] = {*share, eased * (1 - eased) / count};
    };
    add(kPrecision, cut.Precision(), flagged.EffectiveCount());
    add(kRecall, cut.Recall(), sweep.Positives().EffectiveCount());
  }

  // The log-odds by which the scores as a whole are off.
  if (const std::optional<Band> whole = WholeBand(sweep, spec.scale);
      whole && whole->predicted > 0.0 && whole->predicted < 1.0) {
    measures[{kCalibration, ""}] = {
        Logit(whole->Observed()) - Logit(*whole->predicted),
        1 / sweep.Positives().EffectiveCount() + 1 / sweep.Negatives().EffectiveCount()};
  }
  return measures;
}

Measures MeasuredWithSwings(const QualityView& view, Span span, const MonitorSpec& spec) {
  const LabeledWindow whole = view.Over(span);
  const double days = whole.reading.evidence.days;
  Measures measures = days < kLeastReferenceDays ? Measures() : Measured(whole, spec);
  if (measures.empty()) return measures;
  const double block_days = std::ceil(
      days / std::min(whole.sweep.Positives().EffectiveCount() / kPositivesPerBlock, kMostBlocks));
  const Duration block = static_cast<int64_t>(block_days) * kDay;
  std::map<FigureName, std::vector<Measure>> by_block;
  for (Time end = FloorTo(whole.span.end, kDay); end - block >= whole.span.start; end -= block) {
    for (const auto& [name, measure] : Measured(view.Over({end - block, end}), spec, kLeastInPart))
      by_block[name].push_back(measure);
  }
  for (auto& [name, measure] : measures) {
    const std::vector<Measure>& blocks = by_block[name];
    const auto count = static_cast<double>(blocks.size());
    if (count < 2) continue;
    double between = 0;
    for (const Measure& own : blocks)
      between += std::pow(own.value - measure.value, 2) / (count - 1) - own.variance / count;
    measure.daily_swing = std::max(between, 0.0) * block_days;
    measure.own_swing = measure.daily_swing / days;
  }
  return measures;
}

}  // namespace cutoffd
