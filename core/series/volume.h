#pragma once

#include <deque>
#include <vector>

#include "core/series/tick.h"
#include "core/series/tick_dispersion.h"

namespace cutoffd {

[[nodiscard]] inline bool Overlap(const Span& a, const Span& b) {
  return a.start < b.end && b.start < a.end;
}

// How many score records came in each tick of the last five weeks. Closed days, nightly batches and
// a change of the clocks need no model: they are in here as they happened.
class Volume {
 public:
  // Ticks that end `ago` ticks before the latest does.
  struct Window {
    size_t ticks = 1;
    size_t ago = 0;
  };

  void Add(const TickTime& time, int64_t records);

  // Since the first with a record.
  [[nodiscard]] size_t Ticks() const { return sums_.size() - 1; }
  [[nodiscard]] Span SpanOf(Window window) const;
  // These two need a window that lies within Ticks.
  [[nodiscard]] double Records(Window window) const;
  // About how many independent arrivals those were: a basket or a batch is only one.
  [[nodiscard]] double Arrivals(Window window) const;

  // How long ago the like of the latest `ticks` was: in each earlier week or, while there is none,
  // on each earlier day. Each leaves room for `reach` more ticks on both sides, and none has an
  // outage or a special period.
  [[nodiscard]] std::vector<size_t> Precedents(size_t ticks, size_t reach) const;

  // The share of the latest tick's records that came on top of the usual ones, as on a pay-day or
  // in a merchant's billing run. It is 0 unless there clearly are such, and once they have lasted.
  [[nodiscard]] double SurplusShare() const;

  void Fields(FieldVisitor& field);

 private:
  // Up to the end of a tick.
  struct Sums {
    int64_t records = 0;
    int64_t busy_ticks = 0;
  };

  void Append(int64_t records);
  [[nodiscard]] Sums Within(Window window) const;
  // The median over the precedents, as of `window.ago`. None if there is no precedent.
  [[nodiscard]] std::optional<Window> MedianPrecedent(Window window) const;

  std::deque<Sums> sums_{1};
  Time end_;
  std::vector<Span> unusual_;  // Outages and special periods.
  TickDispersion dispersion_;
};

}  // namespace cutoffd
