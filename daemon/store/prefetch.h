#pragma once

namespace cutoffd {

// GCC takes a function that only prefetches for one that does nothing, and drops calls to it.
// Calling this in such a function prevents that.
[[gnu::always_inline]] inline void KeepPrefetches() { asm volatile(""); }

}  // namespace cutoffd
