#include "core/alert/labels_stalled.h"

#include <fmt/core.h>

#include <utility>

#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr int64_t kLeastArrivals = 5;
// Until a weekend has been seen, a source may be a team that does not work on it.
constexpr Duration kWeekend = std::chrono::hours(72);
constexpr Duration kFirstWeek = 8 * kDay;
// Labels that come at random leave a gap of this many times the mean once in 160,000.
constexpr int kMeanGaps = 12;
// Beyond this, a source is taken to be loaded on a schedule.
constexpr int64_t kArrivalsToShowSchedule = 10;

}  // namespace

std::optional<Duration> LabelsStalled::Patience(const SourceSpec& source,
                                                Duration min_quiet) const {
  if (source.expect_every) return source.expect_every;
  if (arrivals_ < kLeastArrivals) return std::nullopt;
  const Duration mean = age_ / (arrivals_ - 1);
  const bool scheduled = arrivals_ >= kArrivalsToShowSchedule && longest_ < mean * 3 / 2;
  return std::max({min_quiet, age_ < kFirstWeek ? kWeekend : Duration::zero(), longest_ * 3 / 2,
                   scheduled ? Duration::zero() : kMeanGaps * mean});
}

Finding LabelsStalled::Step(const TickTime& moment, bool has_scores, bool has_labels,
                            const SourceSpec& source, Duration min_quiet) {
  if (moment.blind) return {};
  const std::optional<Duration> patience = Patience(source, min_quiet);
  idle_ += kTick;
  if (has_scores || has_labels) quiet_ += std::exchange(idle_, {});
  if (has_labels) {
    const Duration gap = std::exchange(quiet_, {});
    if (arrivals_++ == 0) return patience ? Finding::CalmIf(true) : Finding();
    // A long gap that comes twice, as a weekly load makes, is normal from then on.
    const bool alarming = patience && gap > *patience;
    const bool again =
        alarming && !DiffersBy(Seconds(gap), Seconds(std::exchange(last_alarming_, gap)), 1.15);
    if (!alarming || again) longest_ = std::max(longest_, gap);
    age_ += std::min(gap, longest_);
  }
  if (!patience) return {};
  if (quiet_ <= *patience * (moment.special ? 2 : 1)) return Finding::CalmIf(quiet_ <= *patience);
  return Finding::Alarm(fmt::format("No label has come from {} for {}; at most {} was expected.",
                                    source.name, DurationPhrase(quiet_),
                                    DurationPhrase(*patience)));
}

}  // namespace cutoffd
