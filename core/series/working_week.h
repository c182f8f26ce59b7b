#pragma once

#include <span>
#include <vector>

#include "core/base/time.h"

// Reviewers go home at night and for the weekend, and no label ages while they are away. So a
// source's delays are measured in working time, which passes only in the hours of the week in which
// it gives labels. A week of working time is as long as any other.
namespace cutoffd {

class WorkingWeek {
 public:
  // Of a source that never closes.
  WorkingWeek() = default;
  // From the hours that had a label, newest first. It takes a week of them to find any closed.
  explicit WorkingWeek(std::span<const Time> hours);

  [[nodiscard]] bool EverCloses() const { return !by_hour_.empty(); }
  // In seconds of working time. It is negative if `to` comes first.
  [[nodiscard]] double Between(Time from, Time to) const;
  // The first time after `from` at which the source opens or closes, or else `limit`.
  [[nodiscard]] Time NextChange(Time from, Time limit) const;

 private:
  [[nodiscard]] double SinceStartOfWeek(Time time) const;

  std::vector<bool> closed_;     // For each hour of the week, which starts as the epoch did.
  std::vector<double> by_hour_;  // The working time before each of those, and before their end.
};

}  // namespace cutoffd
