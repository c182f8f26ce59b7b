#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "daemon/export/report_json.h"
#include "daemon/store/disk_full.h"
#include "tests/support/naive_model.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

constexpr Time kStart = kNow - 70 * kDay;
using Log = std::map<std::string, std::multimap<Time, std::string>>;  // Records by topic and time.

// Ten weeks in order, so that generations are sealed and expire.
NaiveModel Weeks(Random& random, Log& log) {
  NaiveModel model{.presume_negative = random.Chance(0.5)};
  for (int id = 0; id < 3000; ++id) {
    const RawScore score{.id = std::to_string(id),
                         .time = kStart + random.Within(kNow - kStart),
                         .score = random.Among<double>({0.003, 0.05, 0.31, 0.93}),
                         .amount = random.Below(9000) / 100.0,
                         .country = random.Among<std::string>({"US", "DE"}),
                         .declined = random.Chance(0.1)};
    for (int copies = 1 + random.Below(8) / 7; copies > 0; --copies)
      log["scores"].emplace(score.time, model.scores.emplace_back(score).Json());
    for (int n = random.Below(3); n > 0; --n) {
      const RawLabel label{score.id, score.time + random.Within(12 * kDay), random.Below(2),
                           random.Chance(0.3)};
      if (label.time < kNow)
        log["labels" + std::to_string(label.source)].emplace(
            label.time, model.labels.emplace_back(label).Json());
    }
  }
  return model;
}

// One daemon's life over the log, with a fault every few hours of it if it is `unlucky`.
class Replica {
 public:
  Replica(const NaiveModel& model, const Log& log, uint64_t seed)
      : yaml_(model.Yaml()), log_(&log), random_(seed), rig_(yaml_, kStart) {}

  MonitorReport Live(bool unlucky) {
    for (Time now = kStart; now < kNow;) {
      now = std::min(now + random_.Within(std::chrono::hours(16)), kNow);
      rig_.SetWall(now);
      try {
        if (unlucky) Strike(now);
        ReadUpTo(now);
        if (random_.Chance(0.7)) rig_.GetEngine().Checkpoint();
        if (rig_.Disk().Wreck()) Recover(crashes_);
      } catch (const DiskFull&) {
        Recover(pauses_);
      }
    }
    rig_.Restart();
    rig_.SetWall(kNow);
    ReadUpTo(kNow);
    if (unlucky) BOOST_TEST((crashes_ > 5 && pauses_ > 2));
    return rig_.Report();
  }

 private:
  void Recover(int& count) {
    ++count;
    rig_.Restart();
  }

  // From the engine's own offsets, merged by time.
  void ReadUpTo(Time now) {
    std::multimap<Time, std::pair<std::string, std::string>> due;
    for (const auto& [topic, records] : *log_) {
      const auto first =
          std::next(records.begin(), std::max<int64_t>(rig_.Feed(topic).NextOffset(0), 0));
      for (auto it = first; it != records.end() && it->first <= now; ++it)
        due.emplace(it->first, std::pair(topic, it->second));
    }
    for (const auto& [time, record] : due) rig_.Send(record.first, record.second);
  }

  void Strike(Time now) {
    const auto changed = [&](const std::string& from, const std::string& to) {
      return std::string(yaml_).replace(yaml_.find(from), from.size(), to);
    };
    switch (random_.Below(9)) {
      case 0:
        return rig_.Disk().CrashAfter(random_.Below(40), FailingDisk::Crash::kKill);
      case 1:
      case 2:
        return rig_.Disk().CrashAfter(random_.Below(40), FailingDisk::Crash::kPowerLoss);
      case 3:
        return rig_.Disk().FillAfter(random_.Below(20));
      case 4:
        ReadUpTo(now - std::chrono::hours(3));
        return rig_.JumpSystemClock(random_.Among<Duration>({-30 * kDay, 400 * kDay}));
      case 5:
        // As when it is made anew, or the cluster is another.
        return rig_.Feed("labels1").Rewind(0);
      case 6:
        rig_.Reload(changed("false_positive: 8", "false_positive: 80"));
        return rig_.Reload(yaml_);
      case 7:
        if (rig_.Report().counts.scores > 0)
          BOOST_CHECK_THROW(rig_.Reload(changed("topic: scores,", "topic: scores, scale: raw,")),
                            UsageError);
        return;
      default:
        return;
    }
  }

  std::string yaml_;
  const Log* log_;
  Random random_;
  Rig rig_;
  int crashes_ = 0;
  int pauses_ = 0;
};

std::string Figures(const MonitorReport& report) {
  const MonitorReport figures{
      .points = report.points, .quality = report.quality, .delays = report.delays};
  return ReportJson({&figures, 1});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(faults_test)

BOOST_DATA_TEST_CASE(ten_weeks_of_faults_end_with_the_figures_of_an_undisturbed_replica,
                     boost::unit_test::data::xrange(6), seed) {
  Random random(seed);
  Log log;
  const NaiveModel model = Weeks(random, log);
  const MonitorReport disturbed = Replica(model, log, seed).Live(/*unlucky=*/true);
  model.Check(disturbed);
  BOOST_TEST(
      (Figures(disturbed) == Figures(Replica(model, log, seed + 100).Live(/*unlucky=*/false))));
}

BOOST_AUTO_TEST_CASE(a_jump_of_the_system_clock_is_followed_only_if_the_scores_jump_too) {
  ClockGuard guard;
  const Uptime up;
  const auto wall = [&](Time reading, Time newest) {
    return guard.Check({reading, up}, newest, Time()).wall;
  };
  BOOST_TEST((wall(kNow, kNow) == kNow));
  BOOST_TEST((wall(kNow - kDay, kNow) == kNow));
  BOOST_TEST((wall(kNow + kDay, kNow) == kNow));
  BOOST_TEST((guard.Check({kNow + kDay, up}, kNow, Time()).Latest() == kNow + kDay));
  BOOST_TEST((wall(kNow + kDay, kNow + kDay) == kNow + kDay));
  BOOST_TEST((ClockGuard().Check({kNow - kDay, up}, kNow, kNow).wall == kNow));
}

BOOST_AUTO_TEST_CASE(after_a_start_with_the_clock_behind_the_backlog_waits_until_it_is_set) {
  Rig rig("monitors: [{name: m, scores: {topic: s}}]");
  const auto send = [&](Time time) {
    rig.Send("s", fmt::format(R"({{"id":{0},"score":0.5,"timestamp":{0}}})", UnixSeconds(time)));
    return rig.Report().counts;
  };
  send(kNow);
  ClockGuard guard;
  const auto read_clock = [&](Time wall) {
    rig.GetEngine().SetNow(guard.Check({.wall = wall}, kNow, kNow));
  };
  const Time later = kNow + std::chrono::hours(5);

  read_clock(kNow - 900 * kDay);
  BOOST_TEST(send(later).Rejected(static_cast<size_t>(Rejection::kFuture)) == 0);
  BOOST_TEST(rig.Feed("s").NextOffset(0) == 1);
  read_clock(later);
  BOOST_TEST(send(later).scores == 2);
}

BOOST_AUTO_TEST_CASE(a_ledger_that_a_crash_left_without_its_monitor_is_dropped) {
  const TempDir dir;
  Store(dir.Path()).Tables().CreateTable("erased/0");
  std::ignore = Engine(dir.Path());
  BOOST_TEST(Store(dir.Path()).Tables().LedgerTableNames().empty());
}

BOOST_AUTO_TEST_CASE(a_draft_that_a_crash_left_linked_to_a_stored_file_is_not_written_over) {
  const TempDir dir;
  const auto store = [&](const std::string& name) {
    Store(dir.Path()).Commit({{"m", {{name, {StateChange::Kind::kPut, "kept"}}}}}, {});
  };
  store("first");
  const std::filesystem::path database = dir.Path() / Store::kDatabase;
  std::filesystem::path newest;
  for (const auto& file : std::filesystem::directory_iterator(database)) {
    if (file.path().extension() == ".sst") newest = std::max(newest, file.path());
  }
  std::filesystem::create_hard_link(newest, database / "incoming/1.sst");
  store("second");
  BOOST_TEST((Store(dir.Path()).Read("m") == StateRecords{{"first", "kept"}, {"second", "kept"}}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
