#include "core/series/running_time.h"

#include <algorithm>
#include <vector>

namespace cutoffd {
namespace {

// A day with less than this share of a typical day's events has only stray rows.
constexpr double kStrayShare = 0.02;
// Where a typical day has fewer events, an empty one may be chance.
constexpr double kLeastTypicalEvents = 20;
// So that a first few events do not make an endless rate.
constexpr Duration kShortestRun = std::chrono::minutes(1);

struct Day {
  Time start;
  double events = 0;
};

int64_t EventsOf(std::string_view histogram) {
  int64_t events = 0;
  ForEachPacked(histogram, [&](uint64_t, const Tally& tally) { events += tally.events; });
  return events;
}

double OverlapInDays(Span a, Span b) {
  return std::max(Seconds(std::min(a.end, b.end) - std::max(a.start, b.start)), 0.0) /
         Seconds(kDay);
}

// The days in UTC that touch `span` and have events, oldest first.
std::vector<Day> DaysOf(const Timeline& traffic, SegmentId segment, Span span) {
  std::vector<Day> days;
  const Span whole{FloorTo(span.start, kDay), FloorTo(span.end - Duration(1), kDay) + kDay};
  for (const auto& [slice, histogram] : traffic.BySlice(segment, whole)) {
    const Time start = FloorTo(slice.start, kDay);
    if (days.empty() || days.back().start != start) days.push_back({start});
    days.back().events += static_cast<double>(EventsOf(histogram));
  }
  return days;
}

// The events on the day of the median event, which stray rows cannot move.
double TypicalEvents(std::vector<Day> days) {
  std::ranges::sort(days, {}, &Day::events);
  double rest = 0;
  for (const Day& day : days) rest += day.events / 2;
  for (const Day& day : days) {
    rest -= day.events;
    if (rest <= 0) return day.events;
  }
  return 0;
}

double DaysWithTraffic(std::vector<Day> days, double typical, Span run, Span seen) {
  const auto part = [](const Day& day, Span of) {
    return OverlapInDays({day.start, day.start + kDay}, of);
  };
  std::erase_if(
      days, [&](const Day& day) { return day.events <= kStrayShare * typical * part(day, seen); });
  double length = 0;
  for (const Day& day : days) length += part(day, run);
  if (days.size() < 2 || days[0].start <= run.start) return length;

  // After idle days, traffic began at some hour of the first. Its events tell how much of it ran.
  double later_events = 0;
  for (const Day& day : std::span(days).subspan(1))
    later_events += day.events * Ratio(part(day, run), part(day, seen)).value_or(1);
  const double later = length - 1;
  return later > 0 ? later + std::min(later * days[0].events / later_events, 1.0) : length;
}

}  // namespace

int64_t EventsIn(const Timeline& traffic, SegmentId segment, Span span) {
  int64_t events = 0;
  for (const std::string_view histogram : traffic.Histograms(segment, span))
    events += EventsOf(histogram);
  return events;
}

double DaysRun(const Timeline& traffic, SegmentId segment, Span span, Span seen, Span all_seen) {
  const double shortest = Seconds(kShortestRun) / Seconds(kDay);
  const Span run{std::max(span.start, seen.start), std::min(span.end, seen.end)};
  std::vector<Day> days = DaysOf(traffic, segment, span);
  const double typical = TypicalEvents(days);
  if (typical >= kLeastTypicalEvents)
    return std::max(DaysWithTraffic(std::move(days), typical, run, seen), shortest);
  if (segment != kAllSegment) return DaysRun(traffic, kAllSegment, span, all_seen, all_seen);
  return run.start < run.end ? std::max(OverlapInDays(run, run), shortest) : shortest;
}

}  // namespace cutoffd
