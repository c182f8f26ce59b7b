#include <iostream>

#include "core/alert/flagged_rate_shift.h"

// Runs the flagged-rate detector on counts, since months of events at thousands a second would take
// too long. Each line of input is one step's flagged and total; each byte of output, whether it
// fires.
int main() {
  using namespace cutoffd;
  std::ios::sync_with_stdio(false);
  FlaggedRateShift detector;
  size_t step = 0;
  for (Part counts; std::cin >> counts.part >> counts.whole; ++step) {
    const TickTime moment{.end = Time((step + 1) * kTick),
                          .slot = step / kTicksPerHour % kHoursPerWeek};
    std::cout << (detector.Step(moment, counts, {}).level == Finding::Level::kAlarm ? '1' : '0');
  }
}
