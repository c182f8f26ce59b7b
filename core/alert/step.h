#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <tuple>
#include <vector>

#include "core/model/scored.h"
#include "core/model/spec.h"

// Traffic detectors move in steps of the monitor's clock, and never repeat one.
namespace cutoffd {

inline constexpr Duration kTick = std::chrono::minutes(5);
inline constexpr size_t kTicksPerHour = 12;
inline constexpr size_t kTicksPerDay = 24 * kTicksPerHour;
inline constexpr size_t kHoursPerWeek = size_t{7} * 24;
inline constexpr size_t kDriftBands = 12;

struct SegmentCounts {
  int64_t events = 0;
  std::array<int64_t, kMaxPoints> flagged{};

  auto Members() { return std::tie(events, flagged); }
};

struct LabelCounts {
  int64_t labels = 0;
  int64_t matched = 0;

  auto Members() { return std::tie(labels, matched); }
};

// What one step held.
struct StepCounts {
  std::vector<SegmentCounts> segments;  // By number.
  std::vector<LabelCounts> sources;     // By SourceId.
  std::array<int64_t, kDriftBands> bands{};
  std::array<int64_t, 2> rejected{};  // Records of scores, and of labels.
  bool mixed = false;                 // The operating points changed within it.

  [[nodiscard]] SegmentCounts Of(SegmentId id) const {
    return id < segments.size() ? segments[id] : SegmentCounts();
  }
  [[nodiscard]] LabelCounts OfSource(size_t id) const {
    return id < sources.size() ? sources[id] : LabelCounts();
  }
  auto Members() { return std::tie(segments, sources, bands, rejected, mixed); }
};

// When a step was.
struct TickTime {
  Time end;
  size_t slot = 0;       // Its hour of the week, in the monitor's time zone.
  bool special = false;  // In a special period.
  bool blind = false;    // Brokers were unreachable, so silence says nothing.
};

// Sums over the latest steps, up to `kHours` of them. Beyond an hour they go by whole hours.
template <typename Sum, size_t kHours = 24>
class RollingSum {
 public:
  void Add(const Sum& step) {
    if (count_++ % kTicksPerHour == 0) hours_.emplace_front();
    hours_.front() += step;
    steps_.push_front(step);
    if (steps_.size() > kTicksPerHour) steps_.pop_back();
    if (hours_.size() > kHours) hours_.pop_back();
  }
  [[nodiscard]] Sum Last(size_t steps) const {
    const bool fine = steps <= kTicksPerHour;
    const std::deque<Sum>& parts = fine ? steps_ : hours_;
    Sum sum{};
    auto part = parts.begin();
    for (size_t n = fine ? steps : steps / kTicksPerHour; n > 0 && part != parts.end(); --n)
      sum += *part++;
    return sum;
  }
  // How many steps Last sums.
  [[nodiscard]] size_t Covered(size_t steps) const {
    const size_t unfilled =
        steps > kTicksPerHour ? (kTicksPerHour - count_ % kTicksPerHour) % kTicksPerHour : 0;
    return std::min(steps - unfilled, count_);
  }
  [[nodiscard]] size_t Count() const { return count_; }

  auto Members() { return std::tie(steps_, hours_, count_); }

 private:
  std::deque<Sum> steps_;  // Both newest first.
  std::deque<Sum> hours_;
  size_t count_ = 0;
};

// Some of a whole.
struct Part {
  double part = 0;
  double whole = 0;

  Part& operator+=(const Part& other) {
    part += other.part;
    whole += other.whole;
    return *this;
  }
  auto Members() { return std::tie(part, whole); }
};

}  // namespace cutoffd
