#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/alert/alerts.h"
#include "core/alert/detector_table.h"
#include "core/alert/measures.h"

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
// A drop within this many standard errors ends an episode.
constexpr double kCalmZ = 1.5;
// With less than this share of the reference's labels, one class may be ahead of the other.
constexpr double kLeastCoverage = 0.9;
constexpr double kLeastRelativeDrop = 0.15;    // Of precision and recall.
constexpr double kLeastCalibrationDrop = 0.4;  // Odds off by half more than they were.

// How much worse a figure is than its reference.
struct Drop {
  double size = 0;
  double error = 0;
  bool uneven = false;  // Its days differ by more than independent events do.
};

Drop DropOf(const FigureName& name, const Measure& before, const Measure& now,
            const LabeledWindow& labeled, double days) {
  const double swing = before.daily_swing / std::max(days, 1.0);
  return {name.figure == kCalibration ? std::abs(now.value) - std::abs(before.value)
                                      : before.value - now.value,
          std::sqrt(now.variance + before.variance + swing + before.own_swing),
          labeled.reading.effects.positives > 1 || swing > now.variance};
}

// Whether a figure is still clearly worse without any one day. A large cluster or a wild day is
// rare enough to be missing from the reference, and so from the error.
bool HoldsWithoutAnyDay(const QualityView& view, const LabeledWindow& labeled,
                        const MonitorSpec& spec, const FigureName& name, const Measure& before,
                        double least) {
  const Span span = labeled.span;
  for (Time day = FloorTo(span.start, kDay); day < span.end; day += kDay) {
    const LabeledWindow rest =
        view.Without(labeled, {std::max(day, span.start), std::min(day + kDay, span.end)});
    const Measures measures = Measured(rest, spec, kLeastInPart);
    const auto now = measures.find(name);
    if (now == measures.end()) continue;
    const Drop drop = DropOf(name, before, now->second, rest, labeled.reading.evidence.days - 1);
    if (drop.size < least || drop.size < kReferenceZ * drop.error) return false;
  }
  return true;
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
        labeled.name, std::exp(std::abs(value)), std::exp(std::abs(reference)));
  }
  return fmt::format("In {}, {}{} is {:.3f}, against {} {:.3f}.", labeled.name, figure,
                     point.empty() ? "" : " at " + point, value, against, reference);
}

// The test of one window. While it fires, the weeks before stay its reference.
struct WindowTest {
  Measures reference;
  bool firing = false;

  [[nodiscard]] Finding Judge(const QualityView& view, const LabeledWindow& labeled,
                              const MonitorSpec& spec);
};

Finding WindowTest::Judge(const QualityView& view, const LabeledWindow& labeled,
                          const MonitorSpec& spec) {
  const Measures now = Measured(labeled, spec);
  if (now.empty()) return {};
  if (!firing) {
    const Time end = labeled.span.start;
    const Time start = std::max(end - std::max(kReferenceWindows * (labeled.span.end - end), kWeek),
                                spec.alerts.baseline_from.value_or(Time()));
    reference = start < end ? MeasuredWithSwings(view, {start, end}, spec) : Measures();
  }
  // Where labels are still coming, one class may be ahead, which moves these two but not the
  // others.
  const bool complete =
      reference.empty() ||
      now.at({kCoverage, ""}).value >= kLeastCoverage * reference.at({kCoverage, ""}).value;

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
    const auto before = reference.find(name);
    if (before == reference.end()) continue;
    const Measure& earlier = before->second;
    const double least = LeastDrop(figure, earlier.value, spec.alerts);
    const Drop drop = DropOf(name, earlier, measure, labeled, labeled.reading.evidence.days);
    const bool clear =
        drop.size >= least && drop.size >= kReferenceZ * drop.error &&
        (firing || !drop.uneven || HoldsWithoutAnyDay(view, labeled, spec, name, earlier, least));
    finding |=
        clear ? Finding::Alarm(Summary(name, measure.value, labeled, "an earlier", earlier.value))
              : Finding::CalmIf(drop.size < least / 2 || drop.size < kCalmZ * drop.error);
  }
  return finding;
}

// Fires when ROC AUC, a point's precision or recall, or calibration is clearly worse than over the
// weeks before, or than a configured floor.
class QualityDrop final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override;
  void AcceptNewBaseline() override { week_ = longest_ = {}; }
  void NoteNewThreshold(const std::string& point) override {
    for (WindowTest* test : {&week_, &longest_})
      std::erase_if(test->reference, [&](const auto& own) { return own.first.point == point; });
  }

  void Fields(FieldVisitor& field) override {
    field(1, "reference", week_.reference);
    field(2, "reference_of_longest", longest_.reference);
    field(3, "longest_fires", longest_.firing);
    field(4, "last_episode", last_episode_);
  }

 private:
  WindowTest week_;
  WindowTest longest_;  // Where outcomes are noisy, a week may be too short to prove anything.
  Time last_episode_;   // The end of the latest window that was found worse.
};

Findings QualityDrop::Judge(const DetectorInput& input) {
  QualityView& view = *input.quality;
  const bool firing = input.alerts.IsFiring({kName});
  longest_.firing = longest_.firing && firing;
  week_.firing = firing && !longest_.firing;
  const LabeledWindow& week = view.Week();
  const LabeledWindow& longest = view.Longest();
  Finding finding;
  if (!longest_.firing) finding = week_.Judge(view, week, input.spec);
  // The longest window still holds an episode that has ended, and would fire for it again.
  const bool tries_longest = !firing && finding.level != Finding::Level::kAlarm &&
                             &longest != &week && longest.span.start >= last_episode_;
  if (tries_longest || longest_.firing) {
    Finding own = longest_.Judge(view, longest, input.spec);
    longest_.firing = longest_.firing || own.level == Finding::Level::kAlarm;
    if (longest_.firing) finding = std::move(own);
  } else if (finding.level == Finding::Level::kAlarm) {
    last_episode_ = week.span.end;
  }
  return {finding};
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
