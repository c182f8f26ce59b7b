#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>

#include <map>
#include <numeric>

#include "core/model/attributes.h"
#include "core/monitor/monitor.h"
#include "daemon/export/report_json.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

class MemoryLedger final : public Ledger {
 public:
  void Fetch(std::span<const Event> events) override { events_ = events; }
  [[nodiscard]] std::string_view Find(size_t place) const override {
    const auto found = entries.find(events_[place].key);
    return found == entries.end() ? std::string_view() : found->second;
  }
  void Put(const Key& key, std::string_view entry, Time /*time*/) override { entries[key] = entry; }

  std::map<Key, std::string, std::less<>> entries;

 private:
  std::span<const Event> events_;
};

MonitorSpec Spec() {
  return SettingsOf(R"(
monitors:
  - name: m
    scores: {fields: {amount: amount, version: model}}
    labels: {sources: [{name: reviews}, {name: reports}], unlabeled: unknown, maturity: 2d}
    operating_points: {review: {threshold: 0.5, cost_ratio: 2}}
    segments: [country]
)")
      .monitors[0]
      .spec;
}

std::string Attributes(const std::string& country, const std::string& version) {
  std::string attributes;
  AttributeWriter writer(attributes);
  writer.AddText(country);
  writer.AddText(version);
  return attributes;
}

constexpr Time kStart = FloorTo(kNow, kDay);
constexpr int kHours = 6 * 24;
// The first scores fix the drift bands. With whole hours of them, all runs take the same ones.
constexpr int kScoresPerHour = 125;
constexpr int kRetrainHour = 5 * 24;

// Each hour's events, with rival scores, early labels and reversals, and at last a retrain.
std::vector<EventBatch> Hours(Random& random) {
  std::vector<EventBatch> hours(kHours);
  for (int id = 0; id < kHours * kScoresPerHour; ++id) {
    const int hour = id / kScoresPerHour;
    Event score{.key = Key::Of(std::to_string(id)),
                .time = kStart + hour * kHour + random.Within(kHour - Duration(1)),
                .score = std::pow(random.Uniform(), hour < kRetrainHour ? 4 : 1),
                .amount = random.Below(500) * kAmountUnit};
    const auto add_score = [&](int to) {
      hours[std::min(to, kHours - 1)].Add(score,
                                          Attributes(random.Among<std::string>({"US", "DE", "BR"}),
                                                     hour < kRetrainHour ? "a" : "b"));
    };
    add_score(hour);
    if (hour >= 24 && random.Chance(0.1)) {
      score.time -= random.Among<Duration>({Duration(0), kHour / 10, 3 * kHour});
      add_score(hour + random.Below(2));
    }
    for (int labels = random.Below(3); labels > 0; --labels) {
      const int due = std::max(hour - 1 + random.Below(30), 0);
      if (due >= kHours) continue;
      hours[due].Add(
          {.key = score.key,
           .kind = random.Chance(score.score) ? Event::Kind::kPositive : Event::Kind::kNegative,
           .source = static_cast<uint8_t>(random.Below(2)),
           .time = kStart + due * kHour + random.Within(kHour - Duration(1))},
          {});
    }
  }
  return hours;
}

// Each hour, the shards give their changes one after another, in an order of their own.
MonitorReport ReportOf(std::span<const EventBatch> hours, size_t shards, Random& random) {
  Monitor monitor({});
  monitor.Configure(Spec(), kStart);
  std::vector<MemoryLedger> ledgers(shards);
  std::vector<size_t> order(shards);
  std::iota(order.begin(), order.end(), 0);
  for (Time now = kStart; const EventBatch& hour : hours) {
    std::vector<EventBatch> parts(shards);
    for (size_t i = 0; const Event& event : hour.Events())
      parts[event.key.Shard(shards)].Add(event, hour.Attributes(i++));
    now += kHour;
    monitor.Advance(now, now);
    random.Shuffle(order);
    for (const size_t shard : order) monitor.Take(parts[shard], ledgers[shard]);
    monitor.Judge(now);
  }
  for (const MemoryLedger& ledger : ledgers)
    BOOST_TEST(ledger.entries.size() > size_t{kHours} * kScoresPerHour / shards * 9 / 10);
  return monitor.Report(Refresh::kEverything);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(shards_test)

BOOST_DATA_TEST_CASE(one_two_and_seven_shards_give_the_same_report,
                     boost::unit_test::data::xrange(4), seed) {
  Random random(seed);
  const std::vector<EventBatch> hours = Hours(random);
  const MonitorReport whole = ReportOf(hours, 1, random);
  BOOST_TEST((whole.alerts.size() > 3 && whole.counts.duplicates > 0 && !whole.delays.empty()));
  for (const size_t shards : {2, 7}) {
    const MonitorReport sharded = ReportOf(hours, shards, random);
    BOOST_TEST((ReportJson({&sharded, 1}) == ReportJson({&whole, 1})), shards << " shards");
  }
}

BOOST_AUTO_TEST_CASE(the_detectors_count_the_score_that_wins_as_the_windows_do) {
  Monitor monitor({});
  monitor.Configure(Spec(), kStart);
  MemoryLedger ledger;
  EventBatch batch;
  for (int id = 0; id < 10; ++id) {
    const Key key = Key::Of(std::to_string(id));
    batch.Add({.key = key, .time = kStart + kTick, .score = 0.9}, Attributes("US", "a"));
    if (id < 3) batch.Add({.key = key, .time = kStart, .score = 0.1}, Attributes("US", "a"));
  }
  monitor.Advance(kStart + 2 * kTick, kStart + 2 * kTick);
  monitor.Take(batch, ledger);
  monitor.Judge(Time::max());
  const MonitorReport report = monitor.Report(Refresh::kEverything);
  BOOST_TEST(Traffic(report, "1h").points[0].FlaggedRate().value() == 0.7);
  BOOST_TEST(monitor.Hours("all").at("review").at(0).rate.value() == 0.7);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
