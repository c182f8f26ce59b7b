#include "daemon/store/disk_ledger.h"

#include <boost/test/unit_test.hpp>

#include <map>

#include "daemon/files/temp_dir.h"
#include "daemon/store/store.h"
#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

constexpr Duration kRetention = 28 * kDay;

Key KeyOf(int id) { return Key::Of(std::to_string(id)); }

class StoredLedger {
 public:
  StoredLedger() { Reopen(); }

  void Reopen() {
    ledger_.reset();
    store_.reset();
    store_ = std::make_unique<Store>(dir_.Path());
    ledger_ = std::make_unique<DiskLedger>(store_->Tables(), "a/b", store_->Read("a/b"));
  }
  void Checkpoint(Time mark, bool crash_before_commit = false) {
    std::map<std::string, StateChanges> changes;
    std::vector<SortedFile> files;
    if (auto file = ledger_->Prepare(mark, kRetention, changes["a/b"]))
      files.push_back(std::move(*file));
    if (crash_before_commit) {
      files.clear();
      Reopen();
      return;
    }
    store_->Commit(changes, std::move(files));
    ledger_->Finish();
  }
  std::vector<std::string> Read(int ids) {
    std::vector<Event> events(ids);
    for (int id = 0; id < ids; ++id) events[id].key = KeyOf(id);
    ledger_->Fetch(events);
    std::vector<std::string> entries(ids);
    for (int id = 0; id < ids; ++id) entries[id] = ledger_->Find(id);
    return entries;
  }
  DiskLedger* operator->() { return ledger_.get(); }
  size_t Tables() { return store_->Tables().LedgerTableNames().size(); }

 private:
  TempDir dir_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<DiskLedger> ledger_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(disk_ledger_test)

BOOST_AUTO_TEST_CASE(it_reads_like_a_map_through_generations_sealing_and_crashes) {
  constexpr int kIds = 3000;
  Random random(3);
  StoredLedger ledger;
  std::vector<std::string> stored(kIds);
  for (int round = 0; round < 150; ++round) {
    const Time time = kNow + round * std::chrono::hours(4);
    std::vector<std::string> expected = stored;
    for (int n = random.Among<int>({0, 1, 200}); n > 0; --n) {
      const int id = random.Below(kIds);
      expected[id] = std::string(random.Below(300), 'x') + std::to_string(round);
      ledger->Put(KeyOf(id), expected[id], time);
    }
    BOOST_REQUIRE(ledger.Read(kIds) == expected);
    const bool crash = random.Chance(0.1);
    ledger.Checkpoint(time, crash);
    if (!crash) stored = expected;
    if (random.Chance(0.05)) ledger.Reopen();
    BOOST_REQUIRE(ledger.Read(kIds) == stored);
    BOOST_REQUIRE_EQUAL(ledger.Tables(), ledger->Generations());
  }
  BOOST_CHECK_GT(ledger->Generations(), 8);
}

BOOST_AUTO_TEST_CASE(an_open_generation_that_outgrows_its_filter_misses_no_id) {
  constexpr int kIds = 300'000;
  StoredLedger ledger;
  for (int id = 0; id < kIds; ++id) {
    ledger->Put(KeyOf(id), "x", kNow);
    if (id % 20'000 == 0) ledger.Checkpoint(kNow);
  }
  ledger.Checkpoint(kNow);
  BOOST_CHECK_EQUAL(ledger->Generations(), 1);
  BOOST_CHECK_EQUAL(std::ranges::count(ledger.Read(2 * kIds), "x"), kIds);
}

BOOST_AUTO_TEST_CASE(an_old_copy_never_outlives_the_entry_that_replaced_it) {
  StoredLedger ledger;
  ledger->Put(KeyOf(0), "old", kNow);
  ledger->Put(KeyOf(1), "dated far ahead", kNow + 20 * kDay);
  ledger.Checkpoint(kNow);
  ledger->Put(KeyOf(0), "new", kNow + 3 * kDay);
  ledger.Checkpoint(kNow + 3 * kDay);
  ledger.Checkpoint(kNow + 40 * kDay);
  BOOST_CHECK_EQUAL(ledger.Read(1)[0], "new");
  BOOST_CHECK(ledger->CompleteFrom() == Time());
  ledger.Checkpoint(kNow + 49 * kDay);
  BOOST_CHECK_EQUAL(ledger.Read(1)[0], "");
  BOOST_CHECK(ledger->CompleteFrom() > kNow + 20 * kDay);
  BOOST_CHECK_EQUAL(ledger.Tables(), 0);
}

BOOST_AUTO_TEST_CASE(a_filter_rarely_says_maybe_of_a_stranger) {
  constexpr int kIds = 100'000;
  Bloom filter(kIds);
  for (int id = 0; id < kIds; ++id) filter.Add(KeyOf(id));
  const Bloom stored(filter.Bytes());
  std::array<int, 2> maybe{};
  for (int id = 0; id < 2 * kIds; ++id) {
    maybe.at(id / kIds) += stored.MayHold(KeyOf(id), Bloom::BitsOf(KeyOf(id))) ? 1 : 0;
  }
  BOOST_CHECK_EQUAL(maybe[0], kIds);
  BOOST_CHECK_LT(maybe[1], kIds / 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
