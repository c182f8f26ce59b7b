#include "core/analysis/traffic.h"

#include <algorithm>
#include <limits>

#include "core/base/comparable.h"

namespace cutoffd {
namespace {

// The bands of a heat map. Their edges have one digit, as the traffic timeline's bins do.
std::vector<ScoreBand> EmptyBands(Scale scale) {
  constexpr double kLowest = -std::numeric_limits<double>::infinity();
  if (scale == Scale::kProbability) {
    return {{0},   {0.0001}, {0.001}, {0.002}, {0.005}, {0.01}, {0.02}, {0.05}, {0.1}, {0.2},
            {0.3}, {0.4},    {0.5},   {0.6},   {0.7},   {0.8},  {0.9},  {0.95}, {0.99}};
  }
  if (scale == Scale::kLogit) {
    std::vector<ScoreBand> bands{{kLowest}};
    for (int logit = -10; logit <= 10; ++logit) bands.push_back({static_cast<double>(logit)});
    return bands;
  }
  return {{kLowest}, {-100}, {-10}, {-5},  {-2},  {-1},  {-0.5}, {0},   {0.1}, {0.2},
          {0.5},     {1},    {2},   {5},   {10},  {20},  {30},   {50},  {70},  {100},
          {200},     {300},  {400}, {500}, {600}, {700}, {800},  {900}, {1000}};
}

std::optional<double> ThresholdOf(const Threshold& threshold, const SegmentName& segment) {
  const bool own = threshold.kind == Threshold::Kind::kByValue &&
                   threshold.field == segment.field && segment.value != kOtherValue;
  return own ? threshold.For(Comparable(segment.value)) : threshold.Uniform();
}

}  // namespace

TrafficRow TrafficOf(const MonitorSpec& spec, const History& history, const SegmentName& segment,
                     const WindowSpec& window) {
  const Timeline& timeline = history.Traffic();
  TrafficRow row{
      .segment = segment.Text(),
      .window = window.name,
      .span = history.Kept(timeline.Locate(Window::Traffic(window.length), history.Clock()))};
  for (const PointSpec& point : spec.points) {
    row.points.push_back({.threshold = ThresholdOf(point.threshold, segment)});
  }
  if (segment.id == kAllSegment) row.bands = EmptyBands(spec.scale);
  for (const auto& [code, tally] : SumPacked(timeline.Histograms(segment.id, row.span))) {
    const Cell cell = Cell::FromCode(code);
    row.events += tally.events;
    const auto [judged, flagged] = history.LineupTable().Read(cell.verdict);
    for (size_t tier = 0; tier < row.points.size(); ++tier) {
      if ((judged & 1U << tier) != 0) row.points[tier].judged += tally.events;
      if ((flagged & 1U << tier) != 0) row.points[tier].flagged += tally.events;
    }
    if (segment.id == kAllSegment) {
      const double score = Bins::For(spec.scale).LowerEdge(cell.bin);
      std::prev(std::ranges::upper_bound(row.bands, score, {}, &ScoreBand::from))->events +=
          tally.events;
    }
  }
  return row;
}

}  // namespace cutoffd
