#include <boost/test/unit_test.hpp>
#include <malloc.h>

#include <map>

#include "tests/support/naive_model.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

constexpr int kHorizonDays = 20;
constexpr int kScoresPerHour = 150;

struct Usage {
  double disk = 0;
  double heap = 0;
};

Usage Measure(const Rig& rig) {
  Usage usage;
  std::error_code deleted_meanwhile;
  for (const auto& file : std::filesystem::recursive_directory_iterator(rig.Dir())) {
    // RocksDB's own log and manifest are capped, at sizes that would hide so small a store.
    if (file.path().extension() != ".sst") continue;
    const uintmax_t size = file.file_size(deleted_meanwhile);
    if (!deleted_meanwhile) usage.disk += static_cast<double>(size);
  }
  const auto heap = mallinfo2();
  usage.heap = static_cast<double>(heap.uordblks + heap.hblkhd);
  return usage;
}

// Steady traffic, with labels up to the horizon late, and a new segment value every few days.
class Stream {
 public:
  // Calls `take` with the topic and the event, for each event of the hour.
  void Hour(int hour, const auto& take) {
    const Time start = kNow + std::chrono::hours(hour);
    for (int n = 0; n < kScoresPerHour; ++n) {
      const RawScore score{
          .id = std::to_string(hour * kScoresPerHour + n),
          .time = start + n * std::chrono::seconds(3600 / kScoresPerHour),
          .score = (10 + random_.Below(40)) / random_.Among<double>({100, 1e3, 1e4}),
          .amount = 12.5,
          .country = "v" + std::to_string(hour / 100)};
      take("scores", score);
      if (n % 5 != 0) continue;
      const Time due = score.time + random_.Within((kHorizonDays + 2) * kDay);
      pending_.emplace(due, RawLabel{score.id, due, 0, random_.Chance(score.score)});
    }
    while (!pending_.empty() && pending_.begin()->first < start + std::chrono::hours(1)) {
      take("labels0", pending_.extract(pending_.begin()).mapped());
    }
  }

 private:
  Random random_{7};
  std::multimap<Time, RawLabel> pending_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(soak_test)

BOOST_AUTO_TEST_CASE(disk_and_memory_level_off_and_the_figures_stay_right) {
  constexpr int kHorizons = 7;
  constexpr int kHoursPerHorizon = 24 * kHorizonDays;
  NaiveModel model{.horizon_days = kHorizonDays};
  Rig rig(model.Yaml());
  Stream stream;
  std::array<Usage, kHorizons> least;
  least.fill({1e99, 1e99});
  for (int hour = 0; hour < kHorizons * kHoursPerHorizon; ++hour) {
    rig.SetWall(kNow + std::chrono::hours(hour + 1));
    stream.Hour(hour, [&](const char* topic, const auto& event) { rig.Send(topic, event.Json()); });
    if (hour % 8 != 7) continue;
    std::ignore = rig.Report();
    rig.GetEngine().Checkpoint();
    const Usage usage = Measure(rig);
    // The least of each horizon, since sealing holds buffers and old files at moments of its own.
    Usage& floor = least.at(hour / kHoursPerHorizon);
    floor = {std::min(floor.disk, usage.disk), std::min(floor.heap, usage.heap)};
  }
  for (const Usage& usage : least)
    BOOST_TEST_MESSAGE("disk " << usage.disk << ", heap " << usage.heap);
  // Ids stay for a week past the horizon, so the store is full only in the third. Unchecked, it
  // would then triple by the seventh.
  BOOST_CHECK_GT(least[2].disk, 2 * least[0].disk);
  BOOST_CHECK_LT(least.back().disk, 1.1 * least[2].disk);
  BOOST_CHECK_LE(least.back().heap, 1.1 * least[2].heap);
  BOOST_CHECK_LE(rig.GetEngine().Intakes()[0]->GetLedger().Generations(), 16);

  // Only now, since the model's own memory would count as heap.
  Stream again;
  for (int hour = 0; hour < kHorizons * kHoursPerHorizon; ++hour) {
    again.Hour(hour, [&]<typename Raw>(const char*, const Raw& event) {
      if constexpr (std::is_same_v<Raw, RawScore>) {
        model.scores.push_back(event);
      } else {
        model.labels.push_back(event);
      }
    });
  }
  rig.Restart();
  model.Check(rig.Report());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
