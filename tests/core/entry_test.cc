#include <boost/test/unit_test.hpp>

#include "core/join/entry_codec.h"
#include "core/join/merge_rule.h"
#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

Sources TwoSources() {
  Sources sources;
  sources.Configure(std::vector<SourceSpec>{{.name = "reviews"}, {.name = "chargebacks"}});
  return sources;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(entry_test)

BOOST_AUTO_TEST_CASE(the_largest_entry_survives_packing) {
  Entry entry{.outcome = Outcome::kPositive,
              .late_labels = kMaxLabelsPerId,
              .extension = std::string(kMaxExtensionBytes, '\3')};
  const Scored& score = entry.score.emplace(Scored{.time = kLatestTime,
                                                   .bin = 65'535,
                                                   .verdict = {65'535, 255},
                                                   .exposure = Exposure::kHoldout,
                                                   .fingerprint = 65'535,
                                                   .weight = 1'000'000'000 * kWeightUnit,
                                                   .amount = 1'000'000'000'000 * kAmountUnit - 1});
  entry.score->segments.assign(kMaxSegmentFields + 1, 1'000'000);
  entry.labels.assign(kMaxLabelsPerId, {1'000'000, kLatestTime, true});
  EntryRoom room;
  const Entry copy = Unpack(Pack(entry, room));
  const Scored& read = copy.score.value();
  BOOST_CHECK(!Precedes(read, score) && !Precedes(score, read) && read.segments == score.segments);
  BOOST_CHECK(read.verdict.lineup == 65'535 && read.verdict.flagged == 255);
  BOOST_CHECK(read.exposure == Exposure::kHoldout && copy.outcome == Outcome::kPositive);
  BOOST_CHECK(copy.labels == entry.labels && copy.late_labels == kMaxLabelsPerId);
  BOOST_CHECK(copy.extension == entry.extension);
}

BOOST_AUTO_TEST_CASE(a_usual_entry_takes_eighteen_bytes) {
  const Entry entry{.score = Scored{.time = kNow, .amount = 49'990'000, .segments = {1, 2, 3}}};
  EntryRoom room;
  BOOST_CHECK_EQUAL(Pack(entry, room).size(), 18);
}

BOOST_AUTO_TEST_CASE(a_flood_of_labels_cannot_push_out_the_one_that_wins) {
  const Sources sources = TwoSources();
  const LabelRules rules{&sources, 30 * kDay};
  std::vector<Label> labels{{1, kNow + kDay, true}};
  for (int n = 0; n < 100; ++n) {
    labels.push_back({0, kNow + 2 * kDay + Duration(n), false});   // Outranked.
    labels.push_back({1, kNow + 31 * kDay + Duration(n), false});  // Late.
  }
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Random(seed).Shuffle(labels);
    Entry entry{.score = Scored{.time = kNow}};
    for (const Label& label : labels) AddLabel(entry, label, rules);
    Settle(entry, rules);
    BOOST_CHECK_EQUAL(entry.labels.size(), kMaxLabelsPerId);
    BOOST_CHECK(entry.outcome == Outcome::kPositive);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
