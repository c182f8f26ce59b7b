#include "core/series/timeline.h"

#include <boost/test/unit_test.hpp>

#include <set>

#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

using std::chrono::seconds;

// Returns the bytes written.
size_t SaveInto(StateRecords& records, Timeline& timeline) {
  StateChanges changes;
  timeline.Save(changes);
  size_t bytes = 0;
  for (const auto& [name, change] : changes) {
    if (change.kind != StateChange::Kind::kAppend) records.erase(name);
    if (change.kind != StateChange::Kind::kErase) records[name] += change.bytes;
    bytes += change.bytes.size();
  }
  return bytes;
}

int64_t Events(const Timeline& timeline, Span span) {
  int64_t events = 0;
  for (const CellTally& cell : SumPacked(timeline.Histograms(0, span))) events += cell.tally.events;
  return events;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(timeline_test)

BOOST_AUTO_TEST_CASE(a_window_of_any_length_slides_by_a_seventh_at_most) {
  Random random(2);
  for (int n = 0; n < 2000; ++n) {
    const Duration length =
        (7 + random.Below(500)) * random.Among<Duration>({seconds(1), seconds(60), kDay});
    for (const Window& window : {Window::Traffic(length), Window::Observed(length)}) {
      const Span span = window.At(kNow);
      BOOST_REQUIRE(window.stride <= length / 7 && span.end - span.start == length);
      BOOST_REQUIRE(span.end > kNow && span.end - window.stride <= kNow);
    }
  }
}

BOOST_AUTO_TEST_CASE(
    windows_cover_exactly_their_span_even_when_they_change_or_the_clock_goes_back) {
  const std::vector<Window> choices{Window::Traffic(seconds(300)), Window::Observed(seconds(90)),
                                    Window::Observed(kDay), Window::Mature(kDay, 9 * kDay),
                                    Window::Mature(seconds(7200), seconds(3600))};
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    StateRecords records;
    Timeline timeline("quality", records);
    std::multiset<Time> times;
    Time clock = kNow;
    for (int round = 0; round < 60; ++round) {
      clock +=
          random.Within(random.Among<Duration>({seconds(60), seconds(7200), kDay})) - seconds(30);
      const std::vector windows{random.Among(choices), random.Among(choices)};
      timeline.Fit(windows, clock);
      for (int n = 0; n < 30; ++n) {
        const Time time =
            clock - random.Within(random.Among<Duration>({seconds(400), kDay, 12 * kDay}));
        times.insert(time);
        timeline.Add(time, 0, Cell{.bin = static_cast<Bin>(n)}.Code(), {.events = 1});
      }
      timeline.Pack();
      if (random.Chance(0.3)) SaveInto(records, timeline);
      if (random.Chance(0.1)) {
        SaveInto(records, timeline);
        timeline = Timeline("quality", records);
      }
      for (const Window& window : windows) {
        const Span span = timeline.Locate(window, clock);
        BOOST_REQUIRE_EQUAL(Events(timeline, span), std::distance(times.lower_bound(span.start),
                                                                  times.lower_bound(span.end)));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_checkpoint_writes_changed_cells_and_not_whole_slices) {
  StateRecords records;
  Timeline timeline("quality", records);
  timeline.Fit({}, kNow);
  for (Bin bin = 0; bin < 5000; ++bin)
    timeline.Add(kNow, 0, Cell{.bin = bin}.Code(), {.events = 1});
  const size_t whole = SaveInto(records, timeline);
  size_t written = 0;
  for (int checkpoint = 0; checkpoint < 10'000; ++checkpoint) {
    timeline.Add(kNow, 0, Cell{.bin = 7}.Code(), {.events = 1});
    written += SaveInto(records, timeline);
  }
  BOOST_CHECK_LT(written, 10'000 * 12);
  BOOST_CHECK_LT(records.begin()->second.size(), whole * 16 / 10);
}

BOOST_AUTO_TEST_CASE(sums_beyond_64_bits_are_exact) {
  Timeline timeline("quality", {});
  timeline.Fit({}, kNow);
  const Tally huge{.events = 1, .amount = Int128{1'000'000'000'000} * kAmountUnit};
  for (int n = 0; n < 100; ++n) timeline.Add(kNow, 0, {}, huge);
  timeline.Add(kNow, 0, Cell{}.Code(), {.events = 1, .amount = 1});
  timeline.Pack();
  for (int n = 0; n < 100; ++n) timeline.Add(kNow, 0, {}, -huge);
  timeline.Pack();
  const auto cells = SumPacked(timeline.Histograms(0, {Time(), kLatestTime}));
  BOOST_CHECK((cells.at(0).tally == Tally{.events = 1, .amount = 1}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
