#include "core/window/label_times.h"

#include <algorithm>
#include <functional>

namespace cutoffd {
namespace {

constexpr Duration kHour = std::chrono::hours(1);
constexpr size_t kHoursKept = 8;

}  // namespace

void LabelTimes::Note(Time time) {
  newest_ = std::max(newest_, time);
  const Time hour = FloorTo(time, kHour);
  const auto place = std::ranges::lower_bound(hours_, hour, std::greater());
  if (place != hours_.end() && *place == hour) return;
  hours_.insert(place, hour);
  if (hours_.size() > kHoursKept) hours_.pop_back();
}

Time LabelTimes::AsOf(Time clock, Duration patience) const {
  std::vector<Duration> gaps{kHour};
  for (size_t i = 1; i < hours_.size(); ++i) gaps.push_back(hours_[i - 1] - hours_[i]);
  std::ranges::sort(gaps);
  const Duration rhythm = gaps[gaps.size() / 2];
  // Just after a load, labels are half a period ahead of their average course.
  return std::max(newest_ + (rhythm - kHour) / 2,
                  FloorTo(clock, kHour) - std::max(patience, rhythm));
}

}  // namespace cutoffd
