#pragma once

#include <chrono>
#include <cstdint>

namespace cutoffd {

enum class Signal : uint8_t { kNone, kStop, kHangUp };

// From now on, SIGINT, SIGTERM and SIGHUP wait to be taken by NextSignal.
// Call it before any thread starts, since threads inherit this.
void HoldSignals();

[[nodiscard]] Signal NextSignal(std::chrono::milliseconds wait);

// For a command instead: the first SIGINT or SIGTERM fails any read that is waiting and makes
// ThrowIfInterrupted throw, so that temporary files are removed. A second ends the process.
void InterruptOnSignal();
void ThrowIfInterrupted();

}  // namespace cutoffd
