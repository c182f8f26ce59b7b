#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "core/alert/flagged_rate_shift.h"
#include "daemon/export/report_json.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

using std::chrono::hours;
using std::chrono::minutes;

std::string Config(double threshold, const std::string& more = "") {
  return fmt::format(
      "monitors: [{{name: m, scores: {{topic: s, fields: {{version: v}}}}, segments: [c], "
      "labels: {{sources: [{{topic: s}}], unlabeled: unknown}}, "
      "operating_points: {{p: {{threshold: {}}}}}, {}}}]",
      threshold, more);
}

// Twenty scores a minute, evenly spread from `lowest` to 1.
class Live {
 public:
  explicit Live(const std::string& config) : rig(config, now) {}

  void Run(Duration length, double lowest = 0) {
    for (const Time end = now + length; now < end;) {
      for (int n = 0; n < 20; ++n, ++id_) {
        rig.Send("s", fmt::format(R"({{"id":{},"score":{},"label":{},"c":{},"v":1}})", id_,
                                  lowest + (1 - lowest) * n / 20, n >= 18, id_ % 3));
      }
      Wait(minutes(1));
    }
  }
  void Wait(Duration length) {
    rig.SetWall(now += length);
    rig.GetEngine().Intakes()[0]->Flush();
  }
  // Of `all`: for each episode, whether it is still on.
  std::vector<bool> Episodes(std::string_view alert) {
    std::vector<bool> on;
    for (const Episode& episode : rig.Report().alerts) {
      if (episode.key.alert == alert && episode.key.segment == "all") on.push_back(!episode.until);
    }
    return on;
  }

  Time now = kNow;
  Rig rig;

 private:
  int id_ = 0;
};

// The ticks at which episodes start, for 10,000 events a tick flagged at these rates.
std::vector<size_t> Starts(size_t ticks, const auto& rate_at) {
  FlaggedRateShift detector;
  std::vector<size_t> starts;
  bool firing = false;
  for (size_t tick = 0; tick < ticks; ++tick) {
    const TickTime time{.end = Time((tick + 1) * kTick),
                        .slot = tick / kTicksPerHour % kHoursPerWeek};
    const Finding finding =
        detector.Advance(time, {std::round(10'000 * rate_at(tick)), 10'000}, {});
    const bool alarm = finding.level == Finding::Level::kAlarm;
    if (!std::exchange(firing, alarm) && alarm) starts.push_back(tick);
  }
  return starts;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(alerts_test)

BOOST_AUTO_TEST_CASE(restarts_change_no_alert) {
  Live steady(Config(0.8));
  Live restarted(Config(0.8));
  for (int part = 0; part < 40; ++part) {
    for (Live* live : {&steady, &restarted}) live->Run(minutes(97), part < 30 ? 0 : 0.7);
    restarted.rig.GetEngine().Checkpoint();
    restarted.rig.Restart();
  }
  BOOST_CHECK(steady.Episodes("flagged_rate_shift") == std::vector{true});
  BOOST_CHECK(steady.Episodes("score_drift") == std::vector{true});
  BOOST_CHECK(ReportJson(std::array{steady.rig.Report()}) ==
              ReportJson(std::array{restarted.rig.Report()}));
}

BOOST_AUTO_TEST_CASE(a_new_threshold_is_a_new_level_which_is_then_watched) {
  Live live(Config(0.8));
  live.Run(3 * kDay);
  live.rig.Reload(Config(0.5));
  live.Run(2 * kDay);
  BOOST_CHECK(live.rig.Report().alerts.empty());
  live.Run(hours(1), 0.5);
  BOOST_CHECK(live.Episodes("flagged_rate_shift") == std::vector{true});
}

BOOST_AUTO_TEST_CASE(a_reload_accepts_a_level_from_the_past_or_turns_an_alert_off) {
  Live live(Config(0.8));
  live.Run(3 * kDay);
  live.Run(hours(3), 0.7);
  live.rig.Reload(Config(0.8, "alerts: {score_drift: {enabled: false}}"));
  BOOST_CHECK(live.Episodes("score_drift") == std::vector{false});
  BOOST_CHECK(live.Episodes("flagged_rate_shift") == std::vector{true});
  live.rig.Reload(Config(0.8, "baseline_from: " + FormatTime(live.now - hours(3))));
  live.Run(2 * kDay, 0.7);
  BOOST_CHECK(live.Episodes("flagged_rate_shift") == std::vector{false});
}

BOOST_AUTO_TEST_CASE(silence_is_a_stall_unless_the_brokers_were_unreachable) {
  Live live(Config(0.8));
  live.Run(hours(30));
  live.rig.Feed("s").SetBacklog(0, true);
  live.Wait(hours(3));
  live.rig.GetEngine().Intakes()[0]->NoteOutage();
  live.rig.Feed("s").SetBacklog(0, false);
  live.Run(hours(1));
  BOOST_CHECK(live.Episodes("scores_stalled").empty());
  live.Wait(minutes(20));
  BOOST_CHECK(live.Episodes("scores_stalled") == std::vector{true});
  BOOST_CHECK_EQUAL(Traffic(live.rig.Report(), "5m").events, 0);
}

BOOST_AUTO_TEST_CASE(alerts_go_on_at_once_when_a_clock_that_was_ahead_is_set_right) {
  Live live(Config(0.8));
  live.Run(hours(30));
  live.Wait(hours(8));
  BOOST_CHECK(live.Episodes("scores_stalled") == std::vector{true});
  live.Wait(-hours(8));
  live.Run(minutes(30));
  BOOST_CHECK(live.Episodes("scores_stalled") == std::vector{false});
}

BOOST_AUTO_TEST_CASE(history_loaded_into_a_topic_that_was_up_to_date_is_no_stall) {
  Live live(Config(0.8));
  live.Wait(minutes(1));
  for (int n = 0; n < 20'000; ++n) {
    const Time time = live.now - (20'000 - n) * std::chrono::seconds(5);
    live.rig.Send(
        "s", fmt::format(R"({{"id":"old{}","score":0.1,"timestamp":{}}})", n, UnixSeconds(time)));
  }
  live.Run(minutes(10));
  BOOST_CHECK(live.Episodes("scores_stalled").empty());
  live.Wait(minutes(30));
  BOOST_CHECK(live.Episodes("scores_stalled") == std::vector{true});
}

BOOST_AUTO_TEST_CASE(a_slow_creep_is_caught_although_each_week_is_like_the_last) {
  constexpr double kTicksPerWeek = 7 * kTicksPerDay;
  const auto starts = Starts(120 * kTicksPerDay, [&](size_t tick) {
    return 0.02 * std::pow(1.03, std::max(static_cast<double>(tick) / kTicksPerWeek - 5, 0.0));
  });
  BOOST_REQUIRE_EQUAL(starts.size(), 1);
  BOOST_CHECK_LT(starts[0], 100 * kTicksPerDay);
}

BOOST_AUTO_TEST_CASE(a_weekend_unlike_the_week_fires_only_the_first_time) {
  const auto starts = Starts(
      42 * kTicksPerDay, [](size_t tick) { return tick / kTicksPerDay % 7 >= 5 ? 0.04 : 0.02; });
  BOOST_CHECK(starts == std::vector{5 * kTicksPerDay});
}

BOOST_AUTO_TEST_CASE(an_incident_in_the_first_week_is_not_expected_in_the_second) {
  const auto starts =
      Starts(42 * kTicksPerDay, [](size_t tick) { return tick / kTicksPerDay == 3 ? 0.04 : 0.02; });
  BOOST_CHECK(starts == std::vector{3 * kTicksPerDay});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
