#include "core/alert/scores_stalled.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr size_t kLongest = 30 * kTicksPerHour;
constexpr std::array<size_t, 5> kWindows = {2, 6, kTicksPerHour, 4 * kTicksPerHour, kLongest};
constexpr size_t kShortestForBatches = 4 * kTicksPerHour;
constexpr double kZ = 6;
constexpr double kLeastExpected = kZ * kZ / 2;

}  // namespace

Finding ScoresStalled::Step(const TickTime& moment, double scores, double max_share) {
  if (moment.blind) return {};
  ++steps_;
  recent_.Add({scores, baseline_.Lowest(moment.slot, 1)});
  days_.Add({scores, baseline_.Lowest(moment.slot, 0)});
  const Finding finding = Judge(moment, max_share);
  const bool firing = finding.level == Finding::Level::kAlarm ||
                      (firing_ && finding.level != Finding::Level::kCalm);
  // A recovery is judged by what comes after the alarm, and the next alarm by what comes after
  // that.
  if (std::exchange(firing_, firing) != firing) {
    recent_ = {};
    days_ = {};
  }
  if (!firing) NoteLulls(scores);
  baseline_.Observe(moment, {scores, 1}, firing);
  return finding;
}

Finding ScoresStalled::Judge(const TickTime& moment, double max_share) const {
  const bool in_batches = lulls_.part > 0.05 * lulls_.whole;
  Finding finding;
  for (const size_t steps : kWindows) {
    const auto [scores, least] = steps == kLongest ? days_.Last(steps) : recent_.Last(steps);
    if (firing_) {
      if (scores >= std::max(std::sqrt(max_share) * least, 5.0)) return Finding::CalmIf(true);
      continue;
    }
    if ((in_batches && (steps < kShortestForBatches || steps_ < kLongest)) ||
        steps > recent_.Count())
      continue;
    if (least < kLeastExpected) continue;
    const double share = moment.special ? max_share / 4 : max_share;
    if (scores <= share * least && NegativeBinomialZ(scores, least, 0) <= -kZ) {
      return Finding::Alarm(
          fmt::format("{:.0f} scores came in the last {}, where at least {:.0f} were expected.",
                      scores, DurationPhrase(days_.Covered(steps) * kTick), least));
    }
    finding = Finding::CalmIf(true);
  }
  return finding;
}

void ScoresStalled::NoteLulls(double scores) {
  constexpr double kBusyHour = 10 * kTicksPerHour;
  constexpr double kFade = 1 - 1.0 / kHoursPerWeek;
  hour_.push_back(scores);
  if (hour_.size() < kTicksPerHour) return;
  const double total = std::accumulate(hour_.begin(), hour_.end(), 0.0);
  if (total >= kBusyHour) {
    const bool lull = std::ranges::min(hour_) < 0.05 * total / kTicksPerHour;
    lulls_ = {kFade * lulls_.part + (lull ? 1 : 0), kFade * lulls_.whole + 1};
  }
  hour_.clear();
}

void ScoresStalled::Relearn() {
  baseline_.Relearn();
  recent_ = {};
  days_ = {};
  firing_ = false;
}

}  // namespace cutoffd
