#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "core/model/event.h"

namespace cutoffd {

using RejectionCounts = std::array<int64_t, kRejectionNames.size()>;

// Since the monitor began, across restarts.
struct Counts {
  int64_t scores = 0;
  int64_t duplicates = 0;
  int64_t labels = 0;
  int64_t unmatched_labels = 0;
  int64_t late_labels = 0;
  int64_t missing_amounts = 0;
  std::map<std::string, RejectionCounts, std::less<>> rejected;  // By topic.

  [[nodiscard]] int64_t Rejected(size_t reason) const {
    int64_t total = 0;
    for (const auto& [topic, by_reason] : rejected) total += by_reason.at(reason);
    return total;
  }
};

}  // namespace cutoffd
