#include <fmt/core.h>

#include <utility>

#include "core/alert/clustering.h"
#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/alert/rolling_sum.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMinShare{"min_share", 0.05, 1e-6, 0.9};

constexpr std::array<size_t, 4> kWindows = {1, 3, kTicksPerHour, kTicksPerDay};
// Healthy traffic lies far below the limit, so this only guards one that is near it.
constexpr double kZ = 4;
// A few stray records page nobody, however few the good ones are.
constexpr double kLeastRecords = 10;

Finding Test(const RollingSum<Fraction>& recent, std::string_view kind, double min_share,
             double design_effect, bool firing) {
  Finding finding;
  for (const size_t ticks : kWindows) {
    const auto [rejected, records] = recent.Last(ticks);
    // For a sparse source, a day of good records must do.
    if (firing && ticks == kTicksPerDay && recent.Count() >= ticks && rejected == 0 && records > 0)
      return Finding::CalmIf(true);
    if (records < kLeastRecords) continue;
    const double share = rejected / records;
    if (firing) {
      const bool enough = ticks > 1 && ticks <= recent.Count() && records >= 1 / min_share;
      if (enough && share <= min_share / 2) return Finding::CalmIf(true);
    } else if (rejected >= kLeastRecords &&
               BinomialZ(share, min_share, records / design_effect) >= kZ) {
      return Finding::Alarm(fmt::format(
          "{:.0f} of the {:.0f} {} records of the last {} ({}) were rejected.", rejected, records,
          kind, DurationPhrase(recent.Covered(ticks) * kTick), SharePhrase(share)));
    } else {
      finding = Finding::CalmIf(true);
    }
  }
  return firing ? Finding::CalmIf(false) : finding;
}

// Fires when clearly more than a share of the score records, or of the label records, are rejected.
// They are judged apart, since labels may be too few to show among the scores.
class RecordsRejected final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override {
    const TickCounts& counts = input.tick->counts;
    int64_t labels = 0;
    for (const LabelCounts& source : counts.sources) labels += source.labels;
    const double min_share = input.Setting(kMinShare);
    Finding gravest = scores_.Advance(input.tick->time, "score", counts.rejected_scores,
                                      counts.Scores(), min_share);
    gravest |=
        labels_.Advance(input.tick->time, "label", counts.rejected_labels, labels, min_share);
    return {gravest};
  }

  void Fields(FieldVisitor& field) override {
    field(1, "recent_scores", scores_.recent);
    field(2, "recent_labels", labels_.recent);
    field(3, "firing_for_scores", scores_.firing);
    field(4, "firing_for_labels", labels_.firing);
    field(5, "dispersion_of_scores", scores_.dispersion);
    field(6, "dispersion_of_labels", labels_.dispersion);
  }

 private:
  struct Stream {
    RollingSum<Fraction> recent;  // The rejected of the records.
    bool firing = false;
    ShareDispersion dispersion;

    Finding Advance(const TickTime& time, std::string_view kind, int64_t rejected, int64_t accepted,
                    double min_share) {
      const Fraction counts{static_cast<double>(rejected),
                            static_cast<double>(rejected + accepted)};
      recent.Add(counts);
      Finding finding = Test(recent, kind, min_share, dispersion.Usual(), firing);
      dispersion.Observe(counts);
      if (time.EndsDay()) dispersion.EndDay();
      const bool fires = finding.level >= Finding::Level::kUnsure;
      if (std::exchange(firing, fires) != fires) recent = {};
      return finding;
    }
  };

  Stream scores_;
  Stream labels_;
};

}  // namespace

DetectorType RecordsRejectedType() {
  return {.name = "records_rejected",
          .cadence = Cadence::kEveryTick,
          .settings = {&kMinShare},
          .make = MakeDetector<RecordsRejected>};
}

}  // namespace cutoffd
