#include "core/series/label_times.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace cutoffd {
namespace {

// Four weeks for a source that never closes, and more for one that does.
constexpr size_t kHoursKept = 4 * (kWeek / kHour);
// A schedule is read from the latest few, so that a new one soon shows.
constexpr size_t kHoursOfSchedule = 16;
constexpr Duration kShortestPeriod =
    6 * kHour;  // More frequent loads are as good as a steady flow.
// A schedule shows from the third load on, if loads take no more than a few hours each.
constexpr size_t kLeastGaps = 2;
constexpr size_t kMostHoursPerLoad = 3;
// A load may be off by this part of its period: two hours for a daily one.
constexpr int kSlackDivisor = 12;
// With labels in fewer hours, a steady flow cannot be told from the first loads of a schedule.
constexpr size_t kHoursToShowFlow = kHoursOfSchedule / 2;

// Two in three will do, so that a missed load does not hide a schedule.
bool MostlyRegular(int64_t regular, int64_t gaps) { return 3 * regular >= 2 * gaps; }

}  // namespace

void LabelTimes::Note(Time time) {
  newest_ = std::max(newest_, time);
  const Time hour = FloorTo(time, kHour);
  const auto place = std::ranges::lower_bound(hours_, hour, std::greater());
  if (place != hours_.end() && *place == hour) return;
  hours_.insert(place, hour);
  if (hours_.size() > kHoursKept) hours_.pop_back();
}

LabelTimes::Rhythm LabelTimes::RhythmAt(Time clock, Duration patience) const {
  // A load may take more than an hour, so gaps run from the last hour of one to that of the next.
  std::vector<Duration> gaps;
  size_t last = 0;
  for (size_t i = 1; i < std::min(hours_.size(), kHoursOfSchedule); ++i) {
    if (hours_[i - 1] - hours_[i] > kHour)
      gaps.push_back(hours_[std::exchange(last, i)] - hours_[i]);
  }
  std::ranges::sort(gaps);
  Duration period = gaps.size() >= kLeastGaps && kMostHoursPerLoad * gaps.size() >= last
                        ? gaps[(gaps.size() - 1) / 2]
                        : Duration();
  const auto regular = std::ranges::count_if(
      gaps, [&](Duration gap) { return abs(gap - period) <= period / kSlackDivisor; });
  if (period < kShortestPeriod || !MostlyRegular(regular, std::ssize(gaps))) period = {};
  const Time overdue = FloorTo(clock, kHour) - std::max(patience, period + period / kSlackDivisor);
  if (newest_ < overdue) return {.as_of = overdue, .week = WorkingWeek(hours_)};
  if (period > Duration()) return {newest_, period};
  return {.as_of = newest_,
          .unclear = !hours_.empty() && hours_.size() < kHoursToShowFlow,
          .week = WorkingWeek(hours_)};
}

}  // namespace cutoffd
