#include "core/analysis/live_version.h"

#include <algorithm>
#include <ranges>

#include "core/series/running_time.h"

namespace cutoffd {
namespace {

// The latest events go back an hour, and further until there are so many that a split is measured
// to a few percent, but not over a day.
constexpr int64_t kEventsToTell = 1000;
// Of the busiest version's events. It lies between the splits 40:60 and 50:50.
constexpr double kEvenShare = 0.8;

Span LatestSpan(const History& history) {
  const Time last = history.Extent().end;
  const Timeline& traffic = history.Traffic();
  Span span{last, last + Duration(1)};
  int64_t events = 0;
  const auto slices = traffic.BySlice(kAllSegment, traffic.Widen({last - kDay, span.end}));
  for (const auto& [slice, histogram] : slices | std::views::reverse) {
    span.start = slice.start;
    events += EventsIn(traffic, kAllSegment, slice);
    if (events >= kEventsToTell && last - span.start >= kHour) break;
  }
  return span;
}

}  // namespace

std::optional<LiveVersion> FindLiveVersion(const MonitorSpec& spec, const History& history,
                                           const Forecaster& forecaster) {
  const std::vector<Version> versions = history.VersionList();
  if (versions.empty()) return std::nullopt;
  const auto segment_of = [&](const std::string& version) {
    return history.SegmentTable().Find(VersionSegment(version));
  };
  const Span latest = LatestSpan(history);
  std::vector<double> events;
  auto unnamed = static_cast<double>(EventsIn(history.Traffic(), kAllSegment, latest));
  for (const Version& version : versions) {
    const auto segment = version.last >= latest.start ? segment_of(version.name) : std::nullopt;
    unnamed -= events.emplace_back(segment ? EventsIn(history.Traffic(), *segment, latest) : 0);
  }
  const double most = std::ranges::max(events);
  if (most <= std::max(unnamed, 0.0)) return std::nullopt;
  size_t place = versions.size() - 1;
  while (events[place] < kEvenShare * most) --place;

  const Version& version = versions[place];
  LiveVersion live{.name = version.name, .segment = segment_of(version.name).value()};
  if (version.previous) live.previous = segment_of(*version.previous);
  if (live.previous) {
    live.previous_name = version.previous.value();
    live.matches = MatchRates(spec, history, forecaster, version);
  }
  return live;
}

}  // namespace cutoffd
