#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/alert/detector_table.h"
#include "core/stats/ranking.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMaxRocAuc{"max_roc_auc", 0.45, 0, 0.5};

// A model that knows nothing passes it once in 30,000 looks.
constexpr double kZ = 4;

// Real AUC swings from day to day, by as much as this many days before the window show.
constexpr int kDaysOfSwings = 14;
constexpr size_t kLeastDays = 4;
// The median distance between two normal values, in standard deviations.
constexpr double kMedianDistance = 0.954;

// The standard deviation of one day's AUC. It goes by the median distance between any two days, so
// that those on which the fault began do not hide it.
double DailyDeviation(const QualityView& view, Time end) {
  std::vector<double> days;
  std::vector<double> distances;
  for (int ago = 0; ago < kDaysOfSwings; ++ago) {
    const Time day_end = FloorTo(end, kDay) - ago * kDay;
    const std::optional<double> auc = RocAuc(view.Over({day_end - kDay, day_end}).sweep);
    if (!auc) continue;
    for (const double other : days) distances.push_back(std::abs(*auc - other));
    days.push_back(*auc);
  }
  if (days.size() < kLeastDays) return 0;
  std::ranges::sort(distances);
  return distances[distances.size() / 2] / kMedianDistance;
}

Finding Test(const QualityView& view, const LabeledWindow& labeled, double max_roc_auc) {
  if (!labeled.sweep.IsEnough()) return {};
  const Sweep& sweep = labeled.sweep;
  const double auc = RocAuc(sweep).value();
  if (auc > max_roc_auc) return Finding::CalmIf(auc >= 0.5);
  // That of the Mann-Whitney statistic, for a model that knows nothing.
  const double by_chance = std::sqrt(
      (1 / sweep.Positives().EffectiveCount() + 1 / sweep.Negatives().EffectiveCount()) / 12);
  const double by_days = DailyDeviation(view, labeled.span.start) /
                         std::sqrt(std::max(labeled.reading.evidence.days, 1.0));
  if (auc + kZ * std::max(by_chance, by_days) > 0.5) return Finding::CalmIf(false);
  return Finding::Alarm(
      fmt::format("ROC AUC is {:.3f} in {}, clearly below chance: the labels are probably swapped.",
                  auc, labeled.name));
}

// Fires when ROC AUC is clearly below 0.5.
class ScoresInverted final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    QualityView& view = *input.quality;
    Finding finding = Test(view, view.Freshest(), input.Setting(kMaxRocAuc));
    // Where one day proves nothing, a week may.
    if (finding.level == Finding::Level::kUnsure)
      finding |= Test(view, view.Week(), input.Setting(kMaxRocAuc));
    return {finding};
  }
};

}  // namespace

DetectorType ScoresInvertedType() {
  return {.name = "scores_inverted",
          .cadence = Cadence::kLook,
          .settings = {&kMaxRocAuc},
          .make = MakeDetector<ScoresInverted>};
}

}  // namespace cutoffd
