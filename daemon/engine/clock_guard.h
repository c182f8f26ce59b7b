#pragma once

#include <optional>

#include "daemon/clocks.h"

namespace cutoffd {

// When the system clock jumps by over an hour, time goes on as it was, unless the scores'
// timestamps side with the jump. Otherwise a jump ahead would empty the windows, and one back would
// have every record rejected as `future`.
class ClockGuard {
 public:
  // At start, a stored clock that is ahead of the system's is a jump too.
  [[nodiscard]] Now Check(const Now& reading, Time newest_score, Time stored_clock);

 private:
  std::optional<Now> last_;
};

}  // namespace cutoffd
