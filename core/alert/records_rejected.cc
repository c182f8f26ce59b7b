#include "core/alert/records_rejected.h"

#include <fmt/core.h>

#include <utility>

#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr std::array<size_t, 4> kWindows = {1, 3, kTicksPerHour, kTicksPerDay};
constexpr double kZ = 4;
constexpr double kLeastRecords = 10;

Finding Judge(const RollingSum<Part>& recent, std::string_view kind, double min_share,
              bool firing) {
  Finding finding;
  for (const size_t steps : kWindows) {
    const auto [rejected, records] = recent.Last(steps);
    // For a sparse source, a day of good records must do.
    if (firing && steps == kTicksPerDay && recent.Count() >= steps && rejected == 0 && records > 0)
      return Finding::CalmIf(true);
    if (records < kLeastRecords) continue;
    const double share = rejected / records;
    if (firing) {
      const bool enough = steps > 1 && steps <= recent.Count() && records >= 1 / min_share;
      if (enough && share <= min_share / 2) return Finding::CalmIf(true);
    } else if (rejected >= kLeastRecords && BinomialZ(share, min_share, records) >= kZ) {
      return Finding::Alarm(fmt::format(
          "{:.0f} of the {:.0f} {} records of the last {} ({}) were rejected.", rejected, records,
          kind, DurationPhrase(recent.Covered(steps) * kTick), SharePhrase(share)));
    } else {
      finding = Finding::CalmIf(true);
    }
  }
  return firing ? Finding::CalmIf(false) : finding;
}

}  // namespace

Finding RecordsRejected::Step(const StepCounts& counts, double min_share) {
  std::array<int64_t, 2> accepted{counts.Of(kAllSegment).events, 0};
  for (const LabelCounts& source : counts.sources) accepted[1] += source.labels;
  Finding worst;
  for (size_t kind = 0; kind < recent_.size(); ++kind) {
    recent_[kind].Add({static_cast<double>(counts.rejected[kind]),
                       static_cast<double>(counts.rejected[kind] + accepted[kind])});
    Finding finding = Judge(recent_[kind], kind == 0 ? "score" : "label", min_share, firing_[kind]);
    const bool firing = finding.level >= Finding::Level::kUnsure;
    if (std::exchange(firing_[kind], firing) != firing) recent_[kind] = {};
    worst |= std::move(finding);
  }
  return worst;
}

}  // namespace cutoffd
