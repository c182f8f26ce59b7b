#include "core/forecast/dispersion.h"

#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>

#include <cmath>

#include "core/forecast/level.h"
#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

namespace data = boost::unit_test::data;

constexpr int kDays = 120;
constexpr double kChance = 0.01;

Mass Events(double count) { return {count, count, 0}; }

// Each day has 2,400 events at each of four scores. Frauds come `size` at a time, at the rate that
// `level` gives for the day.
Dispersion Learned(int seed, int size, const auto& level) {
  constexpr int kEvents = 2400;
  Random random(seed);
  std::vector<Cohort> cohorts;
  for (int day = 0; day < kDays; ++day) {
    const Span span{kNow + day * kDay, kNow + (day + 1) * kDay};
    Cohort& cohort = cohorts.emplace_back(Cohort{span, span});
    const double chance = kChance * level(day, random);
    for (Bin bin = 1; bin <= 4; ++bin) {
      double frauds = 0;
      for (int card = 0; card < kEvents / size; ++card) frauds += random.Chance(chance) ? size : 0;
      cohort.rows.push_back({bin, kUnflagged, Events(kEvents), {Events(frauds), Mass()}});
    }
  }
  return LearnDispersion(cohorts, kDay, 1,
                         [](size_t, const Cohort::Row&, size_t) { return kChance; })[kPositives];
}

double Steady(int /*day*/, Random& /*random*/) { return 1; }

}  // namespace

BOOST_AUTO_TEST_SUITE(dispersion_test)

BOOST_DATA_TEST_CASE(the_design_effect_of_equal_clusters_is_their_size,
                     data::xrange(3) * data::make({1, 3, 8}), seed, size) {
  BOOST_CHECK_CLOSE(Learned(seed, size, Steady).clustering, size, 40);
}

BOOST_DATA_TEST_CASE(neither_a_lasting_change_nor_one_wild_day_passes_for_clusters, data::xrange(3),
                     seed) {
  const auto shift = [](int day, Random&) { return day < kDays / 2 ? 0.5 : 1.5; };
  BOOST_TEST(Learned(seed, 1, shift).clustering < 1.25);
  const auto incident = [](int day, Random&) { return day == kDays / 2 ? 20.0 : 1.0; };
  BOOST_TEST(Learned(seed, 1, incident).clustering < 2);
}

BOOST_DATA_TEST_CASE(swings_of_whole_days_are_told_from_clusters, data::xrange(3), seed) {
  const Dispersion learned =
      Learned(seed, 1, [](int, Random& random) { return 0.5 + random.Uniform(); });
  BOOST_TEST(learned.clustering < 1.5);
  BOOST_CHECK_CLOSE(learned.swing, 1 / std::sqrt(12.0), 25);
}

BOOST_AUTO_TEST_CASE(where_reports_cluster_it_takes_several_cohorts_to_show_a_rise) {
  std::vector<CohortCounts> cohorts(30, {4, 4});
  cohorts.push_back({10, 0.5});
  BOOST_TEST(TrackLevel(cohorts).back().mean > 5);
  BOOST_TEST(TrackLevel(cohorts, {.clustering = 10}).back().mean < 1.2);
  cohorts.resize(34, {12, 4});
  BOOST_TEST(TrackLevel(cohorts, {.clustering = 10}).back().mean > 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
