#include <fmt/core.h>

#include <utility>

#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

// Fewer say nothing of the gaps to expect.
constexpr int64_t kLeastArrivals = 5;
// Until a weekend has been seen, a source may be a team that does not work on it.
constexpr Duration kWeekend = std::chrono::hours(72);
constexpr Duration kFirstWeek = 8 * kDay;
// Labels that come at random leave a gap of this many times the mean once in 160,000.
constexpr int kMeanGaps = 12;
// Beyond this, a source is taken to be loaded on a schedule.
constexpr int64_t kArrivalsToShowSchedule = 10;
// Two gaps within this ratio are the same one come again: a weekly load may be a day late.
constexpr double kSameGapRatio = 1.15;
// A longer pause in the scores is a closed day or a holiday, on which nobody labels either.
constexpr Duration kLongestOpenPause = kDay;
// In a special period, those who label may be away too.
constexpr int kPatienceInSpecialPeriod = 2;

// Room for a load that is late, though not for one that is left out.
Duration HalfAsLongAgain(Duration gap) { return gap * 3 / 2; }

// Fires when one label source has been quiet, while scores came, for longer than it should be.
class LabelsStalled final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    const Tick& tick = *input.tick;
    return {Advance(tick.time, tick.counts.Scores() > 0,
                    tick.counts.OfSource(input.subject.source_id).labels > 0, *input.subject.source,
                    input.spec.alerts.GetDuration(kMinQuiet))};
  }

  void Fields(FieldVisitor& field) override {
    field(1, "quiet", quiet_);
    field(2, "idle", idle_);
    field(3, "age", age_);
    field(4, "arrivals", arrivals_);
    field(5, "longest_normal_gap", longest_);
    field(6, "last_alarming_gap", last_alarming_);
    field(7, "closed", closed_);
  }

 private:
  [[nodiscard]] Finding Advance(const TickTime& time, bool has_scores, bool has_labels,
                                const SourceSpec& source, Duration min_quiet);
  // None until the source has shown its rhythm.
  [[nodiscard]] std::optional<Duration> Patience(const SourceSpec& source,
                                                 Duration min_quiet) const;

  Duration quiet_{};   // From the last label to the last score, less `closed_`.
  Duration idle_{};    // Since then.
  Duration closed_{};  // The part of that time in which there was no business.
  Duration age_{};     // From the first label to the last.
  int64_t arrivals_ = 0;
  Duration longest_{};  // Of the gaps that are normal.
  Duration last_alarming_{};
};

std::optional<Duration> LabelsStalled::Patience(const SourceSpec& source,
                                                Duration min_quiet) const {
  if (source.expect_every) return source.expect_every;
  if (arrivals_ < kLeastArrivals) return std::nullopt;
  const Duration mean = age_ / (arrivals_ - 1);
  const bool scheduled = arrivals_ >= kArrivalsToShowSchedule && longest_ < HalfAsLongAgain(mean);
  return std::max({min_quiet, age_ < kFirstWeek ? kWeekend : Duration::zero(),
                   HalfAsLongAgain(longest_), scheduled ? Duration::zero() : kMeanGaps * mean});
}

Finding LabelsStalled::Advance(const TickTime& time, bool has_scores, bool has_labels,
                               const SourceSpec& source, Duration min_quiet) {
  if (time.blind) return {};
  const std::optional<Duration> patience = Patience(source, min_quiet);
  (idle_ < kLongestOpenPause || source.expect_every ? idle_ : closed_) += kTick;
  if (has_scores || has_labels) quiet_ += std::exchange(idle_, {});
  if (has_labels) {
    const Duration gap = std::exchange(quiet_, {});
    closed_ = {};
    if (arrivals_++ == 0) return patience ? Finding::CalmIf(true) : Finding();
    // A long gap that comes twice, as a weekly load makes, is normal from then on.
    const bool alarming = patience && gap > *patience;
    const bool again =
        alarming &&
        !DiffersBy(Seconds(gap), Seconds(std::exchange(last_alarming_, gap)), kSameGapRatio);
    if (!alarming || again) longest_ = std::max(longest_, gap);
    age_ += std::min(gap, longest_);
  }
  if (!patience) return {};
  if (quiet_ <= *patience * (time.special ? kPatienceInSpecialPeriod : 1))
    return Finding::CalmIf(quiet_ <= *patience);
  return Finding::Alarm(fmt::format("No label has come from {} for {}; at most {} was expected.",
                                    source.name, DurationPhrase(quiet_ + closed_),
                                    DurationPhrase(*patience + closed_)));
}

}  // namespace

DetectorType LabelsStalledType() {
  return {.name = "labels_stalled",
          .scope = Scope::kLabelSource,
          .settings = {&kMinQuiet},
          .makes_labels_unhealthy = true,
          .make = MakeDetector<LabelsStalled>};
}

}  // namespace cutoffd
