#include "core/analysis/evaluation.h"

#include <boost/test/unit_test.hpp>

#include <cmath>

#include "tests/support/random.h"

namespace cutoffd::test {
namespace {

struct Case {
  double score = 0;
  bool positive = false;
  double weight = 1;
  double amount = 0;
};

PointSpec Point(double threshold, double false_positive, double false_negative,
                double true_positive = 0) {
  return {"point", {threshold}, Costs{{false_positive}, {true_positive}, {false_negative}}};
}

Evaluation EvaluationOf(std::vector<Case> cases, const std::vector<PointSpec>& points,
                        Scale scale = Scale::kProbability, std::optional<double> unseen = {}) {
  std::ranges::sort(cases, std::greater(), &Case::score);
  Evidence evidence{.scale = scale, .unseen_from = unseen};
  for (const Case& c : cases) {
    JudgedStep& step = evidence.steps.emplace_back(JudgedStep{{c.score, c.score}, 1, 0xFF, 0});
    (c.positive ? step.step.positive : step.step.negative) = {c.weight, c.weight * c.weight,
                                                              c.weight * c.amount};
    for (size_t tier = 0; tier < points.size(); ++tier) {
      if (c.score >= points[tier].threshold.standard)
        step.flagged |= static_cast<TierSet>(1U << tier);
    }
  }
  return Evaluate(evidence, points);
}

std::vector<Case> RandomCases(Random& random) {
  std::vector<Case> cases{{0.5, true}, {0.5, false}};
  for (int n = random.Below(40); n > 0; --n) {
    const double score = random.Below(20) / 20.0;
    cases.push_back({score, random.Chance(score), 1.0 + random.Below(3), 1.0 * random.Below(50)});
  }
  return cases;
}

double PairwiseAuc(const std::vector<Case>& cases) {
  double right = 0;
  double pairs = 0;
  for (const Case& p : cases) {
    for (const Case& n : cases) {
      if (!p.positive || n.positive) continue;
      pairs += p.weight * n.weight;
      if (p.score >= n.score) right += p.weight * n.weight * (p.score > n.score ? 1 : 0.5);
    }
  }
  return right / pairs;
}

double MeanPrecisionAtPositives(const std::vector<Case>& cases) {
  double sum = 0;
  double positives = 0;
  for (const Case& p : cases) {
    if (!p.positive) continue;
    std::array<double, 2> flagged{};
    for (const Case& c : cases) flagged.at(c.positive ? 1 : 0) += c.score >= p.score ? c.weight : 0;
    sum += p.weight * flagged[1] / (flagged[0] + flagged[1]);
    positives += p.weight;
  }
  return sum / positives;
}

// Review costs 3, a false decline 8, and a missed fraud 2 plus its amount.
double TwoTierCost(const std::vector<Case>& cases, double review, double decline) {
  double cost = 0;
  for (const Case& c : cases) {
    double each = c.positive ? 2 + c.amount : 0;
    if (c.score >= review) each = 3;
    if (c.score >= decline) each = c.positive ? 0 : 8;
    cost += each * c.weight;
  }
  return cost;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(evaluation_test)

BOOST_AUTO_TEST_CASE(ranking_figures_match_their_definitions) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const std::vector<Case> cases = RandomCases(random);
    const Evaluation figures = EvaluationOf(cases, {});
    BOOST_CHECK_CLOSE(figures.roc_auc.value(), PairwiseAuc(cases), 1e-10);
    BOOST_CHECK_CLOSE(figures.average_precision.value(), MeanPrecisionAtPositives(cases), 1e-10);
  }
}

BOOST_AUTO_TEST_CASE(the_error_bound_is_reached_when_every_tie_breaks_one_way) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    std::vector<Case> cases = RandomCases(random);
    const Evaluation binned = EvaluationOf(cases, {});
    for (Case& c : cases) c.score += c.positive ? 0.01 : 0;
    BOOST_CHECK_CLOSE(binned.roc_auc.value() + binned.roc_auc_error_bound.value(),
                      PairwiseAuc(cases), 1e-10);
  }
}

BOOST_AUTO_TEST_CASE(the_empirical_cut_of_each_tier_is_the_highest_of_the_cheapest) {
  constexpr double kNothing = 2;
  std::vector points{Point(0.3, 3, 2, 3), Point(0.7, 8, 0)};
  points[0].costs.value().false_negative.per_amount = 1;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const std::vector<Case> cases = RandomCases(random);
    const Evaluation figures = EvaluationOf(cases, points);
    for (const size_t tier : {0, 1}) {
      const auto cost = [&](double t) {
        return tier == 0 ? TwoTierCost(cases, t, 0.7) : TwoTierCost(cases, 0.3, t);
      };
      double best = kNothing;
      for (int step = 19; step >= 0; --step)
        best = cost(step / 20.0) < cost(best) ? step / 20.0 : best;
      const Cut cut = figures.points[tier].advice.By(Rule::kEmpirical).value();
      BOOST_CHECK_EQUAL(cut.threshold.value_or(kNothing), best);
      BOOST_CHECK_EQUAL(cut.cost.value(), cost(best));
      BOOST_CHECK_EQUAL(figures.points[tier].deployed.cost.value(), TwoTierCost(cases, 0.3, 0.7));
    }
  }
}

BOOST_AUTO_TEST_CASE(costs_that_tie_but_for_rounding_go_to_the_higher_threshold) {
  const std::vector<Case> cases{{0.9, false}, {0.8, true}, {0.7, true}, {0.6, true}};
  BOOST_CHECK(!EvaluationOf(cases, {Point(0.5, 0.3, 0.1)})
                   .points[0]
                   .advice.By(Rule::kEmpirical)
                   .value()
                   .threshold);
}

BOOST_AUTO_TEST_CASE(the_analytic_threshold_breaks_even_against_the_tier_below) {
  const auto analytic = [](const std::vector<PointSpec>& points, Scale scale) {
    const std::optional<Cut> cut =
        EvaluationOf({}, points, scale).points.back().advice.By(Rule::kAnalytic);
    return cut ? cut->threshold.value() : -99;
  };
  BOOST_CHECK_EQUAL(analytic({Point(0.5, 1, 19)}, Scale::kProbability), 0.05);
  BOOST_CHECK_EQUAL(analytic({Point(0.5, 19, 1)}, Scale::kProbability), 0.95);
  BOOST_CHECK_EQUAL(analytic({Point(0.1, 3, 115, 3)}, Scale::kProbability), 3.0 / 115);
  BOOST_CHECK_EQUAL(analytic({Point(0.1, 3, 115, 3), Point(0.5, 8, 0)}, Scale::kProbability),
                    0.625);
  BOOST_CHECK_CLOSE(analytic({Point(0, 1, 19)}, Scale::kLogit), -std::log(19), 1e-10);
  BOOST_CHECK_EQUAL(analytic({Point(0, 1, 19)}, Scale::kRaw), -99);
}

BOOST_AUTO_TEST_CASE(undefined_figures_are_absent_and_their_counts_are_not) {
  const Evaluation figures =
      EvaluationOf({{0.2, false}}, {Point(0.5, 1, 1), {"unpriced", {0.9}, {}}});
  BOOST_CHECK(!figures.roc_auc && !figures.roc_auc_error_bound && !figures.average_precision);
  const Cut& cut = figures.points[0].deployed;
  BOOST_CHECK(!cut.Precision() && !cut.Recall());
  BOOST_CHECK_EQUAL(cut.tn, 1);
  BOOST_CHECK(!figures.points[1].advice.By(Rule::kEmpirical) &&
              !figures.points[1].advice.By(Rule::kAnalytic));
  BOOST_CHECK(!EvaluationOf({}, {Point(0.5, 1, 1)}).points[0].advice.By(Rule::kEmpirical));
}

BOOST_AUTO_TEST_CASE(no_cut_is_chosen_above_where_outcomes_are_hidden) {
  const Evaluation figures =
      EvaluationOf({{0.7, false}, {0.1, false}}, {Point(0.5, 1, 1)}, Scale::kProbability, 0.8);
  BOOST_CHECK(!figures.points[0].advice.By(Rule::kEmpirical));
  BOOST_CHECK(figures.points[0].advice.By(Rule::kAnalytic).has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
