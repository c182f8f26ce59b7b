#include <fmt/core.h>

#include <utility>

#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/alert/rolling_sum.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMaxShare{"max_share", 0.5, 0, 0.9};

constexpr std::array<size_t, 3> kWindows = {kTicksPerHour, kTicksPerDay, 7 * kTicksPerDay};
// Each source is tested hourly, in three windows: some 26,000 tests a year.
constexpr double kZ = 5;
// With fewer, even no match at all is not beyond chance.
constexpr double kLeastLabels = 20;
// Each hour, so that the usual share is that of about four weeks.
constexpr double kFade = 1 - 1.0 / (4 * kHoursPerWeek);
// Several monitors may share a source, so a low share is normal. This low is not.
constexpr double kHardlyAny = 0.01;

// Fires when far fewer of one source's labels find a score than used to.
//
// While history is short, most labels are for scores from before it. That share only falls, so it
// never fires. A source whose labels have never matched is judged once history is as long as labels
// may take.
class LabelsUnmatched final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override;
  void AcceptNewBaseline() override {
    recent_ = {};
    usual_ = {};
    usual_ticks_ = 0;
    firing_ = false;
  }

  void Fields(FieldVisitor& field) override {
    field(1, "recent", recent_);
    field(2, "usual", usual_);
    field(3, "usual_ticks", usual_ticks_);
    field(4, "firing", firing_);
  }

 private:
  [[nodiscard]] Finding Test(const SourceSpec& source, bool long_enough, double max_share) const;

  RollingSum<Fraction, kHoursPerWeek> recent_;  // The matched of the labels.
  Fraction usual_;                              // The same, fading over a month.
  double usual_ticks_ = 0;
  bool firing_ = false;
};

Findings LabelsUnmatched::Judge(const DetectorInput& input) {
  const LabelCounts counts = input.tick->counts.OfSource(input.subject.source_id);
  const Fraction tick{static_cast<double>(counts.matched), static_cast<double>(counts.labels)};
  recent_.Add(tick);
  // Hourly, so that a label that came just before its score has found it.
  if (recent_.Count() % kTicksPerHour != 0)
    return {firing_ || usual_.whole > 0 ? Finding::CalmIf(!firing_) : Finding()};

  const Finding finding =
      Test(*input.subject.source, input.age >= input.spec.FinalAge(), input.Setting(kMaxShare));
  const bool firing = finding.level >= Finding::Level::kUnsure;
  if (!firing) {
    usual_ = usual_.Times(kFade);
    usual_ += recent_.Last(kTicksPerHour);
    usual_ticks_ = kFade * usual_ticks_ + kTicksPerHour;
  }
  if (std::exchange(firing_, firing) != firing) recent_ = {};
  return {finding};
}

Finding LabelsUnmatched::Test(const SourceSpec& source, bool long_enough, double max_share) const {
  if (usual_.whole < kLeastLabels && !long_enough) return {};
  const double usual = std::min(usual_.part / (usual_.whole + 1), 1.0);
  for (const size_t ticks : kWindows) {
    const auto [matched, labels] = recent_.Last(ticks);
    if (labels < kLeastLabels) continue;
    const double share = std::min(matched / labels, 1.0);
    if (firing_) {
      if (share > std::max(std::sqrt(max_share) * usual, kHardlyAny)) return Finding::CalmIf(true);
      continue;
    }
    // A load of labels for older scores lowers the share too, but not the number that match.
    const double usual_matches =
        usual_.part / (usual_ticks_ + 1) * static_cast<double>(recent_.Covered(ticks));
    const bool fell = share <= max_share * usual &&
                      matched <= max_share * max_share * usual_matches &&
                      NegativeBinomialZ(matched, usual * labels, 1 / (usual_.part + 0.5)) <= -kZ;
    const bool never =
        long_enough && usual < kHardlyAny && share < kHardlyAny && labels >= 1 / kHardlyAny;
    if (fell || never) {
      return Finding::Alarm(fmt::format(
          "{} of the {:.0f} labels from {} in the last {} found a score; before, {} did.",
          SharePhrase(share), labels, source.name, DurationPhrase(recent_.Covered(ticks) * kTick),
          SharePhrase(usual)));
    }
  }
  return Finding::CalmIf(!firing_);
}

}  // namespace

DetectorType LabelsUnmatchedType() {
  return {.name = "labels_unmatched",
          .scope = Scope::kLabelSource,
          .settings = {&kMaxShare},
          .has_baseline = true,
          .makes_labels_unhealthy = true,
          .make = MakeDetector<LabelsUnmatched>};
}

}  // namespace cutoffd
