#pragma once

#include <stdexcept>
#include <string>

namespace cutoffd {

// Checked in release builds too. The exception ends the process without a checkpoint, so wrong
// state never reaches the disk.
inline void Invariant(bool holds, const char* claim) {
  if (!holds) [[unlikely]] {
    throw std::logic_error(std::string("broken invariant: ") + claim);
  }
}

}  // namespace cutoffd
