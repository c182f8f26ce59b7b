#include "core/alert/detector_table.h"
#include "core/analysis/advice.h"

namespace cutoffd {
namespace {

// Fires while the point's advice is to change its threshold.
class ThresholdDrift final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    const PointAdvice advice = AdviseOnPoint(input.spec, input.history,
                                             input.quality->GetForecaster(), input.subject.tier);
    if (advice.action == PointAdvice::Action::kChange) return {Finding::Alarm(advice.reason)};
    if (advice.action == PointAdvice::Action::kKeep) return {Finding::CalmIf(true)};
    // Too little data alone would leave an episode on, with no advice behind it.
    return {Finding::CalmIf(true), Finding()};
  }
};

}  // namespace

DetectorType ThresholdDriftType() {
  return {
      .name = "threshold_drift",
      .scope = Scope::kPoint,
      .cadence = Cadence::kLook,
      .settings = {&kMinSaving},
      .applies_to = [](const PointSpec& point) { return point.costs && point.threshold.Uniform(); },
      .make = MakeDetector<ThresholdDrift>};
}

}  // namespace cutoffd
