#include <iostream>

#include "core/alert/flagged_rate_shift.h"
#include "core/series/volume.h"

// Runs the flagged-rate detector on counts, since months of events at thousands a second would take
// too long. Each line of input is one tick's flagged and total; each byte of output, whether it
// fires.
int main() {
  using namespace cutoffd;
  std::ios::sync_with_stdio(false);
  Volume volume;
  FlaggedRateShift detector;
  size_t tick = 0;
  for (Fraction counts; std::cin >> counts.part >> counts.whole; ++tick) {
    TickTime time{.end = Time((tick + 1) * kTick), .slot = tick / kTicksPerHour % kHoursPerWeek};
    volume.Add(time, static_cast<int64_t>(counts.whole));
    time.surplus = volume.SurplusShare();
    std::cout << (detector.Advance(time, counts, {}).level == Finding::Level::kAlarm ? '1' : '0');
  }
}
