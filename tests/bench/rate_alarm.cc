#include <iostream>

#include "core/alert/flagged_rate_shift.h"

// Runs the flagged-rate detector on counts, since months of events at thousands a second would take
// too long. Each line of input is one tick's flagged and total; each byte of output, whether it
// fires.
int main() {
  using namespace cutoffd;
  std::ios::sync_with_stdio(false);
  FlaggedRateShift detector;
  size_t tick = 0;
  for (Fraction counts; std::cin >> counts.part >> counts.whole; ++tick) {
    const TickTime time{.end = Time((tick + 1) * kTick),
                        .slot = tick / kTicksPerHour % kHoursPerWeek};
    std::cout << (detector.Advance(time, counts, {}).level == Finding::Level::kAlarm ? '1' : '0');
  }
}
