#include "core/series/label_times.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace cutoffd {
namespace {

constexpr size_t kHoursKept = 16;
constexpr Duration kShortestPeriod = 6 * kHour;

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
  for (size_t i = 1; i < hours_.size(); ++i) {
    if (hours_[i - 1] - hours_[i] > kHour)
      gaps.push_back(hours_[std::exchange(last, i)] - hours_[i]);
  }
  std::ranges::sort(gaps);
  Duration period =
      gaps.size() >= 2 && 3 * gaps.size() >= last ? gaps[(gaps.size() - 1) / 2] : Duration();
  const auto regular =
      std::ranges::count_if(gaps, [&](Duration gap) { return abs(gap - period) <= period / 12; });
  if (period < kShortestPeriod || 3 * regular < 2 * std::ssize(gaps)) period = {};
  const Time overdue = FloorTo(clock, kHour) - std::max(patience, period + period / 12);
  return newest_ >= overdue
             ? Rhythm{newest_, period,
                      period == Duration() && !hours_.empty() && hours_.size() < kHoursKept / 2}
             : Rhythm{overdue};
}

}  // namespace cutoffd
