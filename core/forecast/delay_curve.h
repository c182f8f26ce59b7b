#pragma once

#include <span>
#include <vector>

#include "core/base/time.h"
#include "core/series/label_times.h"

// The distribution of the delay from a score to its label, as a share for each delay bucket. It
// says how much of a cohort's labels should have come by now, and how much is still to come.
namespace cutoffd {

// A number for each delay bucket.
using ByDelay = std::vector<double>;

// The sum over the delays up to this many seconds, which are spread evenly within a bucket.
[[nodiscard]] double SumUpTo(const ByDelay& values, double seconds);

// How one source's labels arrive.
struct Arrival : LabelTimes::Rhythm {
  // Their mean place in each bucket, so that a fixed delay is not taken to be spread over one.
  ByDelay places;
};

// The delays, in working time, that have elapsed for some events, which are spread evenly over
// their span.
class ElapsedDelays {
 public:
  ElapsedDelays(Span scored, const Arrival& arrival, size_t buckets);

  // Calls `visit` with each bucket that has begun to elapse, and the share of it that has. Loads
  // give some events only certain delays, whose shares are then above 1.
  void ForEach(const auto& visit) const {
    for (size_t bucket = 0; bucket < whole_; ++bucket) visit(bucket, 1.0);
    for (size_t i = 0; i < partial_.size(); ++i) visit(whole_ + i, partial_[i]);
  }
  // Of the values, each times the share of its bucket that has elapsed.
  [[nodiscard]] double Sum(const ByDelay& values) const;

 private:
  size_t whole_ = 0;             // How many buckets have elapsed for all the events.
  std::vector<double> partial_;  // The elapsed shares of those that follow.
};

// One label source's part of a DelayCurve.
struct SourceCurve {
  Arrival arrival;
  ByDelay shares;
  ByDelay due;  // The same, with none after the final age.
};

// When the labels of one class come, for one group of events. Shares are of those that stand at the
// final age. Later labels take them above 1, and withdrawn ones count against.
struct DelayCurve {
  std::vector<SourceCurve> sources;
  Duration final_age{};
  double reports = 0;        // That it was learned from, as an effective count.
  double variance = 0;       // Of the shares' sum, from chance in those.
  double assumed = 0;        // The share that lies at ages not yet seen,
  double assumed_error = 0;  // and its standard error.

  // The cumulative share by a calendar age, for events scored at any time of the week.
  [[nodiscard]] double ByAge(Duration age) const;
  // For events scored in this span: the share that has come, and the share that is still to.
  [[nodiscard]] double Reported(Span scored) const;
  [[nodiscard]] double Pending(Span scored) const;
  // The standard error of a share that Pending gave.
  [[nodiscard]] double PendingError(double pending) const;
};

}  // namespace cutoffd
