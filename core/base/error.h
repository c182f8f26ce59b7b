#pragma once

#include <stdexcept>

namespace cutoffd {

// Bad usage or config: something the user must change. The process exits with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cutoffd
