#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <set>

#include "daemon/export/report_json.h"
#include "daemon/store/copy.h"
#include "daemon/store/disk_full.h"
#include "tests/support/mid_run.h"

namespace cutoffd::test {
namespace {

namespace fs = std::filesystem;

fs::path Fixture(int format) {
  return fs::path(CUTOFFD_SOURCE_DIR) / "tests/states/mid-run" /
         ("format-" + std::to_string(format));
}

// The report, with all that the metrics and the page show beside its JSON.
struct Snapshot {
  explicit Snapshot(Rig& rig) {
    MonitorReport report = rig.Report();
    with_alerts = ReportJson({&report, 1});
    for (const auto& [point, hours] : rig.GetEngine().Intakes()[0]->Hours("country=DE")) {
      for (const auto& [start, rate, band] : hours) {
        figures += fmt::format("\n{} {} {}", point, FormatTime(start), rate.value_or(-1));
        with_alerts += fmt::format("\n{}", band.value_or(RateBand()).upper);
      }
    }
    report.alerts.clear();
    report.alert_statuses.clear();
    for (TrafficRow& row : report.traffic) {
      for (PointTraffic& point : row.points)
        baselines.push_back(std::exchange(point.band, {}).value_or(RateBand()).expected);
    }
    figures += ReportJson({&report, 1});
    for (const int64_t flagged : report.flagged) figures += fmt::format("\n{}", flagged);
    for (const char* topic : {"scores", "reviews", "chargebacks"})
      figures += fmt::format("\n{}", rig.Feed(topic).NextOffset(0));
  }

  std::string figures;
  std::vector<double> baselines;
  std::string with_alerts;
};

const std::pair<Snapshot, Snapshot>& UndisturbedAtCutAndEnd() {
  static const auto run = [] {
    Rig rig(mid_run::ConfigAt(0), mid_run::kStart);
    mid_run::Play(rig, 0, mid_run::kCut);
    const Snapshot at_cut(rig);
    mid_run::Play(rig, mid_run::kCut, mid_run::kEnd);
    return std::pair(at_cut, Snapshot(rig));
  }();
  return run;
}

// The detectors that wrote an older format learned and judged a little otherwise.
void CheckAgainst(const Snapshot& undisturbed, Rig& rig, int format) {
  const Snapshot own(rig);
  BOOST_TEST((own.figures == undisturbed.figures));
  BOOST_TEST(own.baselines == undisturbed.baselines, boost::test_tools::tolerance(0.05)
                                                         << boost::test_tools::per_element());
  if (format == kStateFormat) BOOST_TEST((own.with_alerts == undisturbed.with_alerts));
}

std::vector<Episode> EpisodesOf(Rig& rig, const AlertKey& key) {
  std::vector<Episode> episodes = rig.Report().alerts;
  std::erase_if(episodes, [&](const Episode& episode) { return episode.key != key; });
  return episodes;
}

// A copy of the fixture of format 1.
struct OldFolder {
  OldFolder() { fs::copy(Fixture(1), dir.Path(), fs::copy_options::recursive); }

  [[nodiscard]] fs::path Database() const { return dir.Path() / Store::kDatabase; }
  [[nodiscard]] StateRecords Records() const { return Store(dir.Path()).Read("mid-run"); }

  TempDir dir;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(migration_test)

BOOST_DATA_TEST_CASE(state_left_in_mid_run_takes_the_rest_and_ends_as_an_undisturbed_run,
                     boost::unit_test::data::xrange(1, kStateFormat + 1), format) {
  const AlertKey shift{"flagged_rate_shift", "all", "review"};
  Rig rig(mid_run::ConfigAt(mid_run::kCut), mid_run::TimeOf(mid_run::kCut - 1));
  rig.Adopt(Fixture(format));
  const std::vector<Episode> at_cut = EpisodesOf(rig, shift);
  BOOST_TEST_REQUIRE(at_cut.size() == 1);
  BOOST_TEST(!at_cut[0].until);
  CheckAgainst(UndisturbedAtCutAndEnd().first, rig, format);

  // The same episode goes on for as long as the shift does, which is two days more.
  mid_run::Play(rig, mid_run::kCut, mid_run::kEnd);
  const std::vector<Episode> at_end = EpisodesOf(rig, shift);
  BOOST_TEST_REQUIRE(at_end.size() == 1);
  BOOST_TEST((at_end[0].since == at_cut[0].since));
  BOOST_TEST((at_end[0].until > mid_run::TimeOf(mid_run::kCut) + 2 * kDay));
  CheckAgainst(UndisturbedAtCutAndEnd().second, rig, format);
}

BOOST_DATA_TEST_CASE(a_crash_at_any_point_of_the_migration_loses_nothing,
                     boost::unit_test::data::make({false, true}), power_loss) {
  const StateRecords expected = OldFolder().Records();
  for (int changes = 0;; ++changes) {
    const OldFolder old;
    FailingDisk disk(old.Database());
    disk.CrashAfter(changes,
                    power_loss ? FailingDisk::Crash::kPowerLoss : FailingDisk::Crash::kKill);
    std::ignore = Store(old.dir.Path(), disk.GetEnv());
    const std::optional<FailingDisk::Image> wreck = disk.Wreck();
    if (!wreck) {
      BOOST_TEST(changes > 10);
      break;
    }
    FailingDisk::Restore(*wreck, old.Database());
    BOOST_TEST((old.Records() == expected), "after " << changes << " changes");
  }
}

BOOST_AUTO_TEST_CASE(a_disk_that_fills_at_any_point_of_the_migration_loses_nothing) {
  const StateRecords expected = OldFolder().Records();
  for (int changes = 0;; ++changes) {
    const OldFolder old;
    FailingDisk disk(old.Database());
    disk.FillAfter(changes);
    try {
      std::ignore = Store(old.dir.Path(), disk.GetEnv());
      BOOST_TEST(changes > 5);
      break;
    } catch (const DiskFull&) {
      BOOST_TEST((old.Records() == expected), "after " << changes << " changes");
    }
  }
}

BOOST_AUTO_TEST_CASE(the_migration_adds_one_file_and_leaves_the_ledger_alone) {
  const auto tables = [](const fs::path& database) {
    std::set<std::pair<fs::path, uintmax_t>> files;
    for (const fs::directory_entry& file : fs::directory_iterator(database)) {
      if (file.path().extension() == ".sst")
        files.emplace(file.path().filename(), file.file_size());
    }
    return files;
  };
  const OldFolder old;
  const auto before = tables(old.Database());
  std::ignore = Store(old.dir.Path());
  const auto after = tables(old.Database());
  BOOST_TEST(std::ranges::includes(after, before));
  BOOST_TEST(after.size() == before.size() + 1);
  BOOST_TEST(Store::CheckedFormat(old.dir.Path()) == kStateFormat);
}

BOOST_AUTO_TEST_CASE(a_backup_keeps_its_format_and_is_migrated_only_when_it_is_opened) {
  const TempDir backup;
  CopyState(Fixture(1), backup.Path());
  BOOST_TEST(Store::CheckedFormat(backup.Path()) == 1);
  BOOST_TEST((Store(backup.Path()).Read("mid-run") == OldFolder().Records()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
