#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/alert/alerts.h"
#include "core/alert/detector_table.h"
#include "core/analysis/evaluation.h"
#include "core/stats/ranking.h"

namespace cutoffd {
namespace {

constexpr const char* kName = "quality_drop";
constexpr AlertSetting kMinRocAuc{"min_roc_auc", {}, 0, 1};
constexpr AlertSetting kMinPrecision{"min_precision", {}, 0, 1};
constexpr AlertSetting kMinRecall{"min_recall", {}, 0, 1};

// Several figures are looked at daily. A floor is one figure, and was asked for.
constexpr double kReferenceZ = 4;
constexpr double kFloorZ = 3;
// The reference is this many windows long, so that its own chance adds little.
constexpr int kReferenceWindows = 3;
// With less than this share of the reference's labels, one class may be ahead of the other.
constexpr double kLeastCoverage = 0.9;
constexpr double kLeastRelativeDrop = 0.15;    // Of precision and recall.
constexpr double kLeastCalibrationDrop = 0.4;  // Odds off by half more than they were.

constexpr const char* kAuc = "ROC AUC";
constexpr const char* kPrecision = "precision";
constexpr const char* kRecall = "recall";
constexpr const char* kCalibration = "calibration";
constexpr const char* kCoverage = "coverage";

struct FigureName {
  std::string figure;
  std::string point;  // Empty if it has none.

  auto operator<=>(const FigureName&) const = default;
  void Fields(FieldVisitor& field) {
    field(1, "figure", figure);
    field(2, "point", point);
  }
};

// Higher is better.
struct Measure {
  double value = 0;
  double variance = 0;

  void Fields(FieldVisitor& field) {
    field(1, "value", value);
    field(2, "variance", variance);
  }
};

using Measures = std::map<FigureName, Measure>;

Measures Measured(const LabeledWindow& labeled, const MonitorSpec& spec) {
  Measures measures;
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
      // Agresti and Coull's, so that a share of 0 or 1 has a variance too.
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
  if (figure == kAuc) return alerts.Get(kMinRocAucDrop);
  return figure == kCalibration ? kLeastCalibrationDrop : kLeastRelativeDrop * reference;
}

std::optional<double> Floor(std::string_view figure, const std::string& point,
                            const MonitorSpec& spec) {
  if (figure == kAuc) return spec.alerts.Find(kMinRocAuc);
  if (point.empty() || point != spec.points[0].name) return std::nullopt;
  return spec.alerts.Find(figure == kPrecision ? kMinPrecision : kMinRecall);
}

std::string Summary(const FigureName& name, double value, const LabeledWindow& labeled,
                    std::string_view against, double reference) {
  const auto& [figure, point] = name;
  if (figure == kCalibration) {
    return fmt::format(
        "In {}, the scores' odds are off by a factor of {:.2f}, against {:.2f} before.",
        labeled.name, std::exp(-value), std::exp(-reference));
  }
  return fmt::format("In {}, {}{} is {:.3f}, against {} {:.3f}.", labeled.name, figure,
                     point.empty() ? "" : " at " + point, value, against, reference);
}

// Fires when ROC AUC, a point's precision or recall, or calibration is clearly worse than over the
// weeks before, or than a configured floor. While it fires, those weeks stay the reference.
class QualityDrop final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    return {Test(*input.quality, input.spec, input.alerts.IsFiring({kName}))};
  }
  void AcceptNewBaseline() override { reference_.clear(); }
  void NoteNewThreshold(const std::string& point) override {
    std::erase_if(reference_, [&](const auto& figure) { return figure.first.point == point; });
  }

  void Fields(FieldVisitor& field) override { field(1, "reference", reference_); }

 private:
  [[nodiscard]] Finding Test(QualityView& view, const MonitorSpec& spec, bool firing);

  Measures reference_;
};

Finding QualityDrop::Test(QualityView& view, const MonitorSpec& spec, bool firing) {
  const LabeledWindow& labeled = view.Week();
  const Measures now = Measured(labeled, spec);
  if (now.empty()) return {};
  if (!firing) {
    const Time end = labeled.span.start;
    const Time start = std::max(end - kReferenceWindows * (labeled.span.end - end),
                                spec.alerts.baseline_from.value_or(Time()));
    reference_ = start < end ? Measured(view.Over({start, end}), spec) : Measures();
  }
  // Where labels are still coming, one class may be ahead, which moves these two but not the
  // others.
  const bool complete =
      reference_.empty() ||
      now.at({kCoverage, ""}).value >= kLeastCoverage * reference_.at({kCoverage, ""}).value;

  Finding finding;
  for (const auto& [name, measure] : now) {
    const std::string& figure = name.figure;
    if (figure == kCoverage || (!complete && (figure == kPrecision || figure == kCalibration)))
      continue;
    if (const std::optional<double> floor = Floor(figure, name.point, spec)) {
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

}  // namespace

DetectorType QualityDropType() {
  return {.name = kName,
          .cadence = Cadence::kLook,
          .settings = {&kMinRocAucDrop, &kMinRocAuc, &kMinPrecision, &kMinRecall},
          .has_baseline = true,
          .make = MakeDetector<QualityDrop>};
}

}  // namespace cutoffd
