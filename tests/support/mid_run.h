#pragma once

#include "tests/support/rig.h"

// The run that the fixtures in tests/states/mid-run were cut from. Since they hold its first part,
// it must never change.
//
// One score a minute, with late, reversed, unmatched and rejected records. Costs and a threshold
// change on day 10, and the model version on day 20. Shortly before the cut the flagged rate
// doubles, and two days after it recovers.
namespace cutoffd::test::mid_run {

inline constexpr Time kStart = FloorTo(kNow, kDay) - 60 * kDay;
// In minutes from the start. The cut is within a tick.
inline constexpr int kCut = 32 * 24 * 60 + 123;
inline constexpr int kEnd = 39 * 24 * 60;

[[nodiscard]] constexpr Time TimeOf(int minute) { return kStart + std::chrono::minutes(minute); }
[[nodiscard]] std::string ConfigAt(int minute);
// It ends with a checkpoint.
void Play(Rig& rig, int from_minute, int to_minute);

}  // namespace cutoffd::test::mid_run
