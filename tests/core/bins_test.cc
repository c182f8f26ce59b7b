#include "core/model/bins.h"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "tests/support/random.h"

namespace cutoffd::test {

BOOST_AUTO_TEST_SUITE(bins_test)

BOOST_AUTO_TEST_CASE(round_thresholds_and_whole_scores_are_exact_edges) {
  const auto check = [](Scale scale, const std::string& text) {
    const Bins& bins = Bins::For(scale);
    const double edge = std::stod(text);
    BOOST_REQUIRE_EQUAL(bins.LowerEdge(bins.Of(edge)), edge);
    BOOST_REQUIRE_EQUAL(bins.Of(std::nextafter(edge, -2000)) + 1, bins.Of(edge));
  };
  for (int n = 1; n < 1000; ++n) {
    check(Scale::kProbability, fmt::format("0.{:03}", n));
    check(Scale::kProbability, fmt::format("0.0000{:03}", n));
    check(Scale::kProbability, fmt::format("0.9999{:03}", n));
  }
  for (int n = -1000; n <= 1000; ++n) check(Scale::kRaw, std::to_string(n));
}

BOOST_AUTO_TEST_CASE(a_bin_holds_its_score_to_three_digits_and_wider_bins_to_fewer) {
  Random random(1);
  for (int n = 0; n < 20'000; ++n) {
    const double small = 0.5 * std::pow(10, -12 * random.Uniform());
    const double large = std::pow(10, 28 * random.Uniform() - 14) * (n % 2 == 0 ? 1 : -1);
    for (const auto& [scale, score, size] : {std::tuple(Scale::kProbability, small, small),
                                             {Scale::kProbability, 1 - small, small},
                                             {Scale::kLogit, large, std::abs(large)}}) {
      const Bins& bins = Bins::For(scale);
      const Bin bin = bins.Of(score);
      BOOST_REQUIRE(bins.LowerEdge(bin) <= score && score < bins.LowerEdge(bin + 1));
      BOOST_REQUIRE_LE(score - bins.LowerEdge(bin), size / 100 + 3e-16);
      BOOST_REQUIRE_LE(score - bins.LowerEdge(bins.TwoDigits(bin)), size / 10 + 3e-16);
      BOOST_REQUIRE_LE(bins.OneDigit(bin), bins.TwoDigits(bin));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_extremes_have_bins) {
  const Bins& probability = Bins::For(Scale::kProbability);
  BOOST_CHECK_EQUAL(probability.Of(0), 0);
  BOOST_CHECK_EQUAL(probability.LowerEdge(probability.Of(1)), 1);
  const Bins& raw = Bins::For(Scale::kRaw);
  BOOST_CHECK_EQUAL(raw.Of(std::numeric_limits<double>::lowest()), 0);
  BOOST_CHECK_EQUAL(raw.Of(std::numeric_limits<double>::max()), raw.Count() - 1);
}

BOOST_AUTO_TEST_CASE(bin_numbers_are_those_of_the_stored_format) {
  // One bin for 0, and then 900 for each decade from 1e-15.
  BOOST_CHECK_EQUAL(Bins::For(Scale::kProbability).Of(0.1), 1 + 14 * 900);
  BOOST_CHECK_EQUAL(Bins::For(Scale::kProbability).Of(0.9), 1 + 14 * 900 + 800);
  BOOST_CHECK_EQUAL(Bins::For(Scale::kRaw).Of(0), 1 + 30 * 900);
  BOOST_CHECK_EQUAL(Bins::For(Scale::kRaw).Of(1), 2 + 45 * 900);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
