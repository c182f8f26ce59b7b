#include <fmt/core.h>

#include <cmath>

#include "core/alert/quality_detectors.h"
#include "core/stats/ranking.h"

namespace cutoffd {

Finding ScoresInverted(const LabeledWindow& labeled, double max_roc_auc) {
  constexpr double kZ = 4;
  if (!labeled.sweep.IsEnough()) return {};
  const Sweep& sweep = labeled.sweep;
  const double auc = RocAuc(sweep).value();
  // That of a model that knows nothing.
  const double error = std::sqrt(
      (1 / sweep.Positives().EffectiveCount() + 1 / sweep.Negatives().EffectiveCount()) / 12);
  if (auc > max_roc_auc || auc + kZ * error > 0.5) return Finding::CalmIf(auc >= 0.5);
  return Finding::Alarm(
      fmt::format("ROC AUC is {:.3f} in {}, clearly below chance: the labels are probably swapped.",
                  auc, labeled.name));
}

}  // namespace cutoffd
