#include "core/series/working_week.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace cutoffd {
namespace {

constexpr size_t kHours = kWeek / kHour;
// Enough for a sparse source to show its weekends, and few enough to follow a new rota.
constexpr int kWeeksRead = 6;
// An hour is quiet if it had labels in at most this share as many weeks as a working hour has. That
// passes over one Saturday of overtime.
constexpr double kQuietShare = 0.25;
// A run of quiet hours is closed if it lacks this many hours with a label. Chance does that to one
// run in 20,000.
constexpr double kLeastMissed = 10;
// Time all but stands still while a source is closed, so that a stray label still has a delay.
constexpr double kClosedPace = 0.001;

size_t HourOfWeek(Time time) { return (time - FloorTo(time, kWeek)) / kHour; }

// `weeks` counts, for each hour of the week, in how many weeks it had a label.
std::vector<bool> ClosedHours(const std::array<double, kHours>& weeks) {
  const double sum = std::accumulate(weeks.begin(), weeks.end(), 0.0);
  // The size-biased mean leaves out the closed hours, and is one too high for Poisson counts.
  const double when_open = std::inner_product(weeks.begin(), weeks.end(), weeks.begin(), 0.0) / sum;
  const double missed_an_hour = std::max(when_open - 1, sum / kHours);
  const auto busiest = static_cast<size_t>(std::ranges::max_element(weeks) - weeks.begin());
  std::vector<bool> closed(kHours);
  size_t run = 0;
  for (size_t hour = busiest + 1; hour <= busiest + kHours; ++hour) {
    if (weeks[hour % kHours] <= kQuietShare * when_open) {
      ++run;
      continue;
    }
    if (static_cast<double>(run) * missed_an_hour >= kLeastMissed) {
      for (size_t quiet = hour - run; quiet < hour; ++quiet) closed[quiet % kHours] = true;
    }
    run = 0;
  }
  return closed;
}

}  // namespace

WorkingWeek::WorkingWeek(std::span<const Time> hours) {
  if (hours.empty() || hours.front() - hours.back() < kWeek) return;
  std::array<double, kHours> weeks{};
  for (const Time hour : hours) {
    if (hours.front() - hour < kWeeksRead * kWeek) ++weeks[HourOfWeek(hour)];
  }
  closed_ = ClosedHours(weeks);
  if (std::count(closed_.begin(), closed_.end(), true) == 0) return;
  by_hour_.push_back(0);
  for (const bool closed : closed_)
    by_hour_.push_back(by_hour_.back() + (closed ? kClosedPace : 1));
  const double scale = Seconds(kWeek) / by_hour_.back();
  for (double& seconds : by_hour_) seconds *= scale;
}

double WorkingWeek::SinceStartOfWeek(Time time) const {
  const size_t hour = HourOfWeek(time);
  return by_hour_[hour] + (by_hour_[hour + 1] - by_hour_[hour]) *
                              Seconds(time - FloorTo(time, kHour)) / Seconds(kHour);
}

double WorkingWeek::Between(Time from, Time to) const {
  if (!EverCloses()) return Seconds(to - from);
  return Seconds(FloorTo(to, kWeek) - FloorTo(from, kWeek)) +
         (SinceStartOfWeek(to) - SinceStartOfWeek(from));
}

Time WorkingWeek::NextChange(Time from, Time limit) const {
  if (!EverCloses()) return limit;
  Time next = FloorTo(from, kHour) + kHour;
  while (next < limit && closed_[HourOfWeek(next)] == closed_[HourOfWeek(from)]) next += kHour;
  return std::min(next, limit);
}

}  // namespace cutoffd
