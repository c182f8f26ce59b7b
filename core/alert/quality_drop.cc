#include "core/alert/quality_drop.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/stats/ranking.h"

namespace cutoffd {
namespace {

using Measure = QualityDrop::Measure;

constexpr double kReferenceZ = 4;
constexpr double kFloorZ = 3;
constexpr double kLeastRelativeDrop = 0.15;    // Of precision and recall.
constexpr double kLeastCalibrationDrop = 0.4;  // Odds off by half more than they were.

constexpr const char* kAuc = "ROC AUC";
constexpr const char* kPrecision = "precision";
constexpr const char* kRecall = "recall";
constexpr const char* kCalibration = "calibration";
constexpr const char* kCoverage = "coverage";

QualityDrop::Measures Measured(const LabeledWindow& labeled, const MonitorSpec& spec) {
  QualityDrop::Measures measures;
  if (!labeled.sweep.IsEnough()) return measures;
  const Sweep& sweep = labeled.sweep;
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
      if (!share || count < kEnoughEvents) return;
      const double eased = (*share * count + 2) / (count + 4);
      measures[{figure, spec.points[tier].name}] = {*share, eased * (1 - eased) / count};
    };
    add(kPrecision, cut.Precision(), flagged.EffectiveCount());
    add(kRecall, cut.Recall(), sweep.Positives().EffectiveCount());
  }

  // Minus the size of the log-odds by which the scores as a whole are off.
  if (const std::optional<Band> whole = WholeBand(sweep, spec.scale);
      whole && whole->predicted > 0.0 && whole->predicted < 1.0) {
    measures[{kCalibration, ""}] = {
        -std::abs(Logit(whole->Observed()) - Logit(*whole->predicted)),
        1 / sweep.Positives().EffectiveCount() + 1 / sweep.Negatives().EffectiveCount()};
  }
  return measures;
}

double LeastDrop(std::string_view figure, double reference, const AlertSpec& alerts) {
  if (figure == kAuc) return alerts.roc_auc_drop;
  return figure == kCalibration ? kLeastCalibrationDrop : kLeastRelativeDrop * reference;
}

std::optional<double> Floor(std::string_view figure, const std::string& point,
                            const MonitorSpec& spec) {
  if (figure == kAuc) return spec.alerts.min_roc_auc;
  if (point.empty() || point != spec.points[0].name) return std::nullopt;
  return figure == kPrecision ? spec.alerts.min_precision : spec.alerts.min_recall;
}

std::string Summary(const std::pair<std::string, std::string>& name, double value,
                    const LabeledWindow& labeled, std::string_view against, double reference) {
  const auto& [figure, point] = name;
  if (figure == kCalibration) {
    return fmt::format(
        "In {}, the scores' odds are off by a factor of {:.2f}, against {:.2f} before.",
        labeled.name, std::exp(-value), std::exp(-reference));
  }
  return fmt::format("In {}, {}{} is {:.3f}, against {} {:.3f}.", labeled.name, figure,
                     point.empty() ? "" : " at " + point, value, against, reference);
}

}  // namespace

Finding QualityDrop::Look(QualityView& view, const MonitorSpec& spec, bool firing) {
  const LabeledWindow& labeled = view.Week();
  const Measures now = Measured(labeled, spec);
  if (now.empty()) return {};
  if (!firing) {
    const Time end = labeled.span.start;
    const Time start =
        std::max(end - 3 * (labeled.span.end - end), spec.alerts.baseline_from.value_or(Time()));
    reference_ = start < end ? Measured(view.Over({start, end}), spec) : Measures();
  }
  // Where labels are still coming, one class may be ahead, which moves these two but not the
  // others.
  const bool complete = reference_.empty() ||
                        now.at({kCoverage, ""}).value >= 0.9 * reference_.at({kCoverage, ""}).value;

  Finding finding;
  for (const auto& [name, measure] : now) {
    const std::string& figure = name.first;
    if (figure == kCoverage || (!complete && (figure == kPrecision || figure == kCalibration)))
      continue;
    if (const std::optional<double> floor = Floor(figure, name.second, spec)) {
      finding |= measure.value + kFloorZ * std::sqrt(measure.variance) < *floor
                     ? Finding::Alarm(Summary(name, measure.value, labeled, "a floor of", *floor))
                     : Finding::CalmIf(measure.value >= *floor);
    }
    const auto before = reference_.find(name);
    if (before == reference_.end()) continue;
    const double drop = before->second.value - measure.value;
    const double least = LeastDrop(figure, before->second.value, spec.alerts);
    const double error = std::sqrt(measure.variance + before->second.variance);
    finding |= drop >= least && drop >= kReferenceZ * error
                   ? Finding::Alarm(
                         Summary(name, measure.value, labeled, "an earlier", before->second.value))
                   : Finding::CalmIf(drop < least / 2 || drop < error);
  }
  return finding;
}

}  // namespace cutoffd
