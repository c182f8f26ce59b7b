#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/analysis/live_version.h"
#include "core/analysis/periods.h"

// What a monitor knows of a recommendation beyond one window's sums: which model version it must be
// for, and which events came later than others.
namespace cutoffd {

// One segment's events in a span.
struct SpanCopy {
  Excerpt excerpt;
  std::optional<Pending> pending;  // On the `estimated` basis.
};

// The parts of a window of `all` that holds events of other versions than the live one.
struct VersionSplit {
  LiveVersion live;
  SpanCopy own;
  std::optional<SpanCopy> previous;
};

// Copies of what a row's recommendations go by, which any thread can read.
struct Grounds {
  std::optional<VersionSplit> split;
  // For a segment, whose events are not kept by version: some points' scores in its window are
  // unlike those of the live version.
  TierSet unlike_live = 0;
  std::vector<Period> halves;  // The earlier days and the later ones, if there are enough.
};

// Takes grounds from a history. All that it is given must outlive it, and stay as it is.
class GroundsReader {
 public:
  GroundsReader(const MonitorSpec& spec, const History& history, const Forecaster& forecaster);

  [[nodiscard]] const Forecaster& GetForecaster() const { return *forecaster_; }
  [[nodiscard]] const std::optional<LiveVersion>& Live() const { return live_; }
  // A span that ends before any window does is history, and goes by all its own events.
  [[nodiscard]] Grounds Take(SegmentId segment, Span span, Basis basis);
  [[nodiscard]] std::optional<VersionSplit> Split(Span span, Basis basis);
  [[nodiscard]] SpanCopy Copy(SegmentId segment, Span span, Basis basis);
  // Then a row over the span depends on more than its own events.
  [[nodiscard]] bool HoldsOtherVersions(Span span) const;

 private:
  [[nodiscard]] TierSet UnlikeLive(Span span);

  const MonitorSpec* spec_;
  const History* history_;
  const Forecaster* forecaster_;
  std::optional<LiveVersion> live_;
  std::map<SegmentId, SegmentForecast> forecasts_;
  std::map<std::pair<Time, Time>, TierSet> unlike_live_;
};

// One version's events in a window of `all`, standing in for all its traffic.
struct StandIn {
  Reading reading;
  Evidence evidence;  // Completed, on the `estimated` basis.
  double scale = 0;   // The window's events over its own.
  bool has_labels = false;

  // `window` is the evidence of `all`.
  StandIn(const SpanCopy& copy, const Evidence& window, const MonitorSpec& spec);
};

// Whether the live version's own labels are too few to go by, so that the point goes by the
// threshold that matches the previous version's flagged rate.
[[nodiscard]] bool GoesByMatch(const VersionSplit& split, const StandIn& own, size_t tier);

// Completes a row that FillQuality has filled without savings, and whose evidence it has given.
void FinishRecommendations(QualityRow& row, const Evidence& evidence, const Grounds& grounds,
                           const MonitorSpec& spec);

}  // namespace cutoffd
