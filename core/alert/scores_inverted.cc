#include <fmt/core.h>

#include <cmath>

#include "core/alert/detector_table.h"
#include "core/stats/ranking.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMaxRocAuc{"max_roc_auc", 0.45, 0, 0.5};

// A model that knows nothing passes it once in 30,000 looks.
constexpr double kZ = 4;

Finding Test(const LabeledWindow& labeled, double max_roc_auc) {
  if (!labeled.sweep.IsEnough()) return {};
  const Sweep& sweep = labeled.sweep;
  const double auc = RocAuc(sweep).value();
  // That of the Mann-Whitney statistic, for a model that knows nothing.
  const double error = std::sqrt(
      (1 / sweep.Positives().EffectiveCount() + 1 / sweep.Negatives().EffectiveCount()) / 12);
  if (auc > max_roc_auc || auc + kZ * error > 0.5) return Finding::CalmIf(auc >= 0.5);
  return Finding::Alarm(
      fmt::format("ROC AUC is {:.3f} in {}, clearly below chance: the labels are probably swapped.",
                  auc, labeled.name));
}

// Fires when ROC AUC is clearly below 0.5.
class ScoresInverted final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    return {Test(input.quality->Freshest(), input.Setting(kMaxRocAuc))};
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
