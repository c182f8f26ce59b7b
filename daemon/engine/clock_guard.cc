#include "daemon/engine/clock_guard.h"

#include "daemon/log.h"

namespace cutoffd {

Now ClockGuard::Check(const Now& reading, Time newest_score, Time stored_clock) {
  const Time expected =
      last_ ? last_->wall + std::chrono::round<Duration>(reading.uptime - last_->uptime)
            : std::max(stored_clock, reading.wall);
  const bool doubted = abs(reading.wall - expected) > kMaxClockSkew && newest_score != Time() &&
                       abs(newest_score - expected) < abs(newest_score - reading.wall);
  if (doubted && (!last_ || last_->doubted == Time())) {
    log::Warning(
        "the system clock has jumped to {}; time goes on from {} unless scores show that it was "
        "right to",
        FormatTime(reading.wall), FormatTime(expected));
  }
  const bool adrift = reading.wall < expected && (!last_ || last_->adrift);
  return last_.emplace(doubted ? Now{expected, reading.uptime, reading.wall, adrift} : reading);
}

}  // namespace cutoffd
