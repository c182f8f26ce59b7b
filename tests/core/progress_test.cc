#include "core/monitor/progress.h"

#include <boost/test/unit_test.hpp>

#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

struct Tracks {
  void Read(Progress::Track track, Time time, int events = 31) {
    while (events-- > 0) std::ignore = progress.Admit(track, time, 100 * 365 * kDay);
  }
  void CatchUp() {
    for (const auto track : {first, second, labels}) progress.SetBacklog(track, false);
  }

  Progress progress;
  Progress::Track first = progress.AddTrack(true);
  Progress::Track second = progress.AddTrack(true);
  Progress::Track labels = progress.AddTrack(false);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(progress_test, Tracks)

BOOST_AUTO_TEST_CASE(the_clock_follows_the_oldest_backlog_of_scores_and_then_the_wall) {
  Read(first, kNow - 5 * kDay);
  BOOST_CHECK(!progress.Clock(kNow));
  Read(second, kNow - 9 * kDay);
  Read(labels, kNow - 20 * kDay);
  BOOST_CHECK(progress.Clock(kNow) == kNow - 9 * kDay);
  progress.SetBacklog(second, false);
  BOOST_CHECK(progress.Clock(kNow) == kNow - 5 * kDay);
  progress.SetBacklog(first, false);
  BOOST_CHECK(progress.Clock(kNow) == kNow);
  BOOST_CHECK(!progress.CaughtUp());
}

BOOST_AUTO_TEST_CASE(an_unread_backlog_of_labels_holds_the_expiry_mark) {
  Read(first, kNow);
  Read(second, kNow);
  BOOST_CHECK(!progress.ExpiryMark());
  Read(labels, kNow - 20 * kDay);
  BOOST_CHECK(progress.ExpiryMark() == kNow - 20 * kDay);
}

BOOST_AUTO_TEST_CASE(a_quiet_partition_lets_go_of_the_mark_but_silence_does_not_move_it) {
  CatchUp();
  Read(labels, kNow - 20 * kDay);
  progress.SetUptime(Uptime(std::chrono::hours(1)));
  BOOST_CHECK(!progress.ExpiryMark());
  Read(first, kNow);
  BOOST_CHECK(progress.ExpiryMark() == kNow);
}

BOOST_AUTO_TEST_CASE(odd_timestamps_move_nothing) {
  CatchUp();
  Read(first, kNow, 1);
  BOOST_CHECK(!progress.ExpiryMark());
  Read(first, kNow - 90 * kDay);
  Read(first, kNow, 3);
  Read(first, Time(), 3);
  BOOST_CHECK(progress.ExpiryMark() == kNow - 90 * kDay);
  BOOST_CHECK(progress.Admit(first, kNow - 120 * kDay, 30 * kDay));
  BOOST_CHECK(!progress.Admit(first, kNow - 121 * kDay, 30 * kDay));
}

BOOST_AUTO_TEST_CASE(a_run_of_ancient_timestamps_stays_behind_but_an_old_partition_does_not) {
  CatchUp();
  Read(first, kNow);
  for (int n = 0; n < 1000; ++n) BOOST_REQUIRE(!progress.Admit(first, Time(), 30 * kDay));
  for (int n = 0; n < 1000; ++n) BOOST_REQUIRE(progress.Admit(second, kNow - 90 * kDay, 30 * kDay));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
