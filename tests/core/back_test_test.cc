#include "core/stats/back_test.h"

#include <boost/test/unit_test.hpp>

#include <cmath>

#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

constexpr size_t kWindow = 30;
constexpr double kMinSaving = 0.02;

// A miss costs 19 false alarms, so the best threshold of calibrated scores is 0.05.
const Tariff& Prices() {
  static const Tariff tariff({Costs{.false_positive = {1}, .false_negative = {19}}});
  return tariff;
}

// 2,000 events with scores from 0.4 down to 0.005, whose fraud is `factor` times what they claim.
Evidence Day(Random& random, double factor) {
  constexpr int kSteps = 40;
  constexpr int kEventsPerStep = 50;
  Evidence day;
  for (int i = 0; i < kSteps; ++i) {
    const double score = 0.4 * std::pow(0.893, i);
    double frauds = 0;
    for (int n = 0; n < kEventsPerStep; ++n) frauds += random.Chance(factor * score) ? 1 : 0;
    const double others = kEventsPerStep - frauds;
    const TierSet flagged = score >= 0.05 ? 1 : 0;
    day.steps.push_back(
        {{score, score, {frauds, frauds}, {others, others}}, kEventsPerStep, 1, flagged, flagged});
  }
  return day;
}

std::vector<Evidence> Days(uint64_t seed, int count, const auto& factor_on) {
  Random random(seed);
  std::vector<Evidence> days;
  for (int day = 0; day < count; ++day) days.push_back(Day(random, factor_on(day)));
  return days;
}

bool Lowers(std::span<const Evidence> days) {
  return BackTest(days, kWindow, Prices(), 0).OfRecommended({}, kMinSaving, false).holds;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(back_test_test)

BOOST_AUTO_TEST_CASE(the_same_extra_fraud_counts_when_steady_and_not_when_it_comes_on_two_days) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    BOOST_TEST(Lowers(Days(seed, 30, [](int) { return 2.0; })));
    BOOST_TEST(!Lowers(Days(seed, 30, [](int day) { return day % 15 == 9 ? 16.0 : 1.0; })));
  }
}

BOOST_AUTO_TEST_CASE(a_lasting_shift_is_advised_on_once_and_without_a_break) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const auto days = Days(seed, 70, [](int day) { return day < 30 ? 1.0 : 2.5; });
    int flips = 0;
    bool before = false;
    for (size_t end = 1; end <= days.size(); ++end) {
      const bool now = Lowers(std::span(days).first(end));
      flips += now != before ? 1 : 0;
      before = now;
      if (end <= 30) BOOST_TEST(!now);
    }
    BOOST_TEST(flips == 1);
  }
}

BOOST_AUTO_TEST_CASE(four_days_are_too_few_however_large_the_saving) {
  const auto days = Days(1, 8, [](int) { return 5.0; });
  BOOST_TEST(!Lowers(std::span(days).first(4)));
  BOOST_TEST(Lowers(days));
}

BOOST_AUTO_TEST_CASE(only_a_limit_that_is_clearly_missed_is_broken) {
  const auto days = Days(1, 30, [](int) { return 1.0; });
  const auto broken_at = [&](double least_recall) {
    Limits limits;
    limits[Limit::kMinRecall] = least_recall;
    limits[Limit::kMaxFpr] = 0.9;
    return BackTest(days, kWindow, Prices(), 0).BrokenLimit(limits);
  };
  // The 19 steps that are flagged hold (1 - 0.893^19) / (1 - 0.893^40) of the frauds.
  constexpr double kRecall = 0.893;
  BOOST_TEST(!broken_at(kRecall + 0.005).has_value());
  BOOST_TEST((broken_at(kRecall + 0.05) == Limit::kMinRecall));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
