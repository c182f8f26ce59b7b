#pragma once

#include <chrono>
#include <string>

namespace cutoffd {

using Duration = std::chrono::microseconds;
using Time = std::chrono::sys_time<Duration>;

using Uptime = std::chrono::steady_clock::time_point;

inline constexpr Duration kHour = std::chrono::hours(1);
inline constexpr Duration kDay = std::chrono::days(1);
inline constexpr Duration kWeek = 7 * kDay;
// Stored times take seven bytes.
inline constexpr Time kLatestTime = std::chrono::sys_days(std::chrono::year(4000) / 1 / 1);

// How far ahead of the wall clock a timestamp may be.
inline constexpr Duration kMaxClockSkew = std::chrono::hours(1);

[[nodiscard]] constexpr bool IsFuture(Time time, Time wall) {
  return time > wall + kMaxClockSkew || time > kLatestTime;
}

// The times in [start, end).
struct Span {
  Time start;
  Time end;

  bool operator==(const Span&) const = default;
};

// The last multiple of `step` since the epoch that is not after `time`.
[[nodiscard]] constexpr Time FloorTo(Time time, Duration step) {
  const Duration rest = time.time_since_epoch() % step;
  return time - (rest < Duration::zero() ? rest + step : rest);
}

[[nodiscard]] constexpr double Seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

[[nodiscard]] constexpr double UnixSeconds(Time time) { return Seconds(time.time_since_epoch()); }

// As in "2027-01-02T10:00:00Z", to the second.
[[nodiscard]] std::string FormatTime(Time time);

}  // namespace cutoffd
