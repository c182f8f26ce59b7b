#pragma once

#include <stdexcept>

namespace cutoffd {

// The store could not write for lack of space. Its last checkpoint is whole, but whatever had it
// open must be destroyed.
class DiskFull : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cutoffd
