#include <boost/test/unit_test.hpp>

#include <fstream>
#include <map>
#include <set>

#include "core/base/error.h"
#include "daemon/export/report_json.h"
#include "tests/support/naive_model.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

using Log = std::map<std::string, std::vector<std::string>>;  // Records by topic.

RawScore RandomScore(Random& random, int id) {
  // Half fall in the last two days, where slices are finest, and some on a window's very edge.
  Time time = kNow - random.Within(random.Chance(0.5) ? 2 * kDay : 19 * kDay);
  if (random.Chance(0.2)) time = FloorTo(time, std::chrono::hours(3));
  return {.id = std::to_string(id),
          .time = time,
          .score = random.Among<double>({0, 0.0003, 0.0012, 0.049, 0.05, 0.31, 0.59, 0.6, 0.93, 1}),
          .weight = random.Among<double>({1, 1, 1, 1, 0, 0.5, 20, 56.863}),
          .amount = random.Below(100'000) / 100.0,
          .country = random.Among<std::string>({"US", "DE", "BR"}),
          .declined = random.Chance(0.1)};
}

// Ids with several scores or none, and labels that are early, late, tied and reversed.
NaiveModel RandomEvents(Random& random) {
  NaiveModel model{.presume_negative = random.Chance(0.5), .maturity_days = 1 + random.Below(8)};
  for (int id = 0; id < 250; ++id) {
    Time time = kNow;
    for (int n = random.Among<int>({0, 1, 1, 1, 1, 2, 3}); n > 0; --n) {
      const RawScore score = RandomScore(random, id);
      if (score.time >= time) continue;
      time = score.time;
      model.scores.push_back(score);
    }
    for (int n = random.Below(4); n > 0; --n) {
      const auto delay =
          random.Among<Duration>({-kDay, Duration(0), 2 * kDay, 2 * kDay, 10 * kDay,
                                  10 * kDay + Duration(1), random.Within(14 * kDay)});
      model.labels.push_back(
          {std::to_string(id), std::min(time + delay, kNow), random.Below(2), random.Chance(0.4)});
    }
  }
  for (int repeats = 0; repeats < 100; ++repeats) {
    model.scores.push_back(random.Among(model.scores));
    model.labels.push_back(random.Among(model.labels));
  }
  return model;
}

Log Arrange(NaiveModel model, Random& random) {
  random.Shuffle(model.scores);
  random.Shuffle(model.labels);
  if (random.Chance(0.4)) {
    std::ranges::sort(model.scores, std::greater(), &RawScore::time);
    std::ranges::sort(model.labels, std::greater(), &RawLabel::time);
  }
  Log log;
  for (const RawScore& score : model.scores) log["scores"].push_back(score.Json());
  for (const RawLabel& label : model.labels) {
    log["labels" + std::to_string(label.source)].push_back(label.Json());
  }
  return log;
}

// Reads the topics in turns from the engine's own offsets, with checkpoints and crashes between.
void Consume(Rig& rig, const Log& log, Random& random) {
  // An unread partition keeps `expired` out of it, which is meant to depend on order.
  const auto hold_expiry = [&] { rig.Feed("labels0").AddPartition(); };
  const auto next = [&](const std::string& topic) {
    return static_cast<size_t>(std::max<int64_t>(rig.Feed(topic).NextOffset(0), 0));
  };
  const auto done = [&](const auto& topic) { return next(topic.first) == topic.second.size(); };
  hold_expiry();
  for (int crashes = 0; !std::ranges::all_of(log, done);) {
    const auto& [topic, records] =
        *std::next(log.begin(), random.Below(static_cast<int>(log.size())));
    for (int n = random.Below(40); n > 0 && next(topic) < records.size(); --n) {
      rig.Send(topic, records[next(topic)]);
    }
    // The clock moves on, so that slices widen with events in them.
    rig.SetWall(kNow + std::chrono::minutes(next("scores")));
    if (random.Chance(0.2)) std::ignore = rig.Report();
    if (random.Chance(0.15)) rig.GetEngine().Checkpoint();
    if (random.Chance(0.06) && ++crashes <= 4) {
      rig.Restart();
      hold_expiry();
    }
  }
}

constexpr const char* kTwoMonitors = R"(
monitors:
  - {name: first, scores: {topic: scores}}
  - {name: second, scores: {topic: scores, fields: {score: shadow}}, windows: {quality: 1d}}
)";
constexpr const char* kFirstMonitor = "monitors: [{name: first, scores: {topic: scores}}]";

}  // namespace

BOOST_AUTO_TEST_SUITE(engine_test)

BOOST_AUTO_TEST_CASE(shuffled_repeated_and_restarted_events_give_the_windows_of_a_naive_model) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Random random(seed);
    const NaiveModel model = RandomEvents(random);
    Rig rig(model.Yaml());
    Consume(rig, Arrange(model, random), random);
    model.Check(rig.Report());
    rig.GetEngine().Checkpoint();
    rig.Restart();
    model.Check(rig.Report());
  }
}

BOOST_AUTO_TEST_CASE(rival_scores_with_one_timestamp_have_the_same_winner_in_any_order) {
  Random random(1);
  NaiveModel model;
  for (int n = 0; n < 900; ++n) {
    // They share a bin too, and differ in little else.
    model.scores.push_back({.id = std::to_string(n / 3),
                            .time = kNow,
                            .score = random.Among<double>({0.3101, 0.3102}),
                            .country = random.Among<std::string>({"US", "DE", "BR"})});
  }
  std::set<std::string> reports;
  for (int order = 0; order < 5; ++order) {
    Rig rig(model.Yaml());
    random.Shuffle(model.scores);
    for (const RawScore& score : model.scores) rig.Send("scores", score.Json());
    reports.insert(ReportJson(std::array{rig.Report()}));
  }
  BOOST_CHECK_EQUAL(reports.size(), 1);
}

BOOST_AUTO_TEST_CASE(a_new_monitor_rereads_a_shared_topic_without_the_old_one_counting_it_again) {
  Rig rig(kFirstMonitor);
  const std::string record = R"({"id":1,"score":0.1,"shadow":0.2})";
  rig.Send("scores", record);
  rig.Reload(kTwoMonitors);
  BOOST_CHECK_EQUAL(rig.Feed("scores").NextOffset(0), kEarliest);
  rig.Send("scores", record);
  for (const MonitorReport& report : rig.GetEngine().Report(Refresh::kEverything)) {
    BOOST_CHECK_EQUAL(report.counts.scores, 1);
    BOOST_CHECK_EQUAL(report.counts.duplicates, 0);
  }
}

BOOST_AUTO_TEST_CASE(a_removed_monitor_keeps_its_state_until_the_data_has_passed_it) {
  Rig rig(kTwoMonitors);
  const auto traffic_at = [&](Time time) {
    rig.SetWall(time);
    for (int id = 0; id < 40; ++id) {
      rig.Send("scores", R"({"score":0.1,"shadow":0.2,"id":)" + std::to_string(id) + "}");
    }
    rig.GetEngine().Checkpoint();
    rig.GetEngine().EraseRemovedMonitors();
  };
  traffic_at(kNow);
  rig.Reload(kFirstMonitor);
  traffic_at(kNow + 36 * kDay);
  rig.Restart();
  BOOST_CHECK(rig.GetEngine().HasState("second"));
  rig.SetWall(kNow + 900 * kDay);
  rig.GetEngine().EraseRemovedMonitors();
  BOOST_CHECK(rig.GetEngine().HasState("second"));
  traffic_at(kNow + 38 * kDay);
  rig.Restart();
  BOOST_CHECK(!rig.GetEngine().HasState("second"));
}

BOOST_AUTO_TEST_CASE(a_refused_change_leaves_every_monitor_as_it_was) {
  Rig rig(kTwoMonitors);
  rig.Send("scores", R"({"id":1,"score":0.1,"shadow":0.2})");
  BOOST_CHECK_THROW(rig.Reload(R"(
monitors:
  - {name: first, scores: {topic: scores}, windows: {traffic: 2h}}
  - {name: second, scores: {topic: scores, scale: raw}})"),
                    UsageError);
  BOOST_CHECK_EQUAL(Traffic(rig.Report(), "1h").events, 1);
}

BOOST_AUTO_TEST_CASE(a_folder_that_is_newer_in_use_or_emptied_is_refused) {
  const TempDir dir;
  {
    const Engine first(dir.Path());
    BOOST_CHECK_THROW(Engine{dir.Path()}, std::runtime_error);
  }
  std::ofstream(dir.Path() / "FORMAT") << kStateFormat + 1;
  BOOST_CHECK_THROW(Engine{dir.Path()}, std::runtime_error);
  std::ofstream(dir.Path() / "FORMAT") << kStateFormat;
  BOOST_CHECK_NO_THROW(Engine{dir.Path()});
  std::filesystem::remove_all(dir.Path() / "rocksdb");
  BOOST_CHECK_THROW(Engine{dir.Path()}, std::runtime_error);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
