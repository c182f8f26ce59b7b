#include <boost/test/data/test_case.hpp>
#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "core/forecast/level.h"
#include "core/forecast/pending.h"
#include "core/forecast/tail.h"
#include "core/series/delays.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

namespace data = boost::unit_test::data;
using std::chrono::hours;

constexpr Duration kHorizon = 90 * kDay;

size_t Buckets() { return DelayBucket(kHorizon) + 1U; }

// The share in each bucket of delays with this distribution function, which takes days.
ByDelay SharesOf(const auto& by_days) {
  ByDelay shares(Buckets());
  for (size_t k = 1; k < shares.size(); ++k)
    shares[k] =
        by_days(DelayEdges()[k] / Seconds(kDay)) - by_days(DelayEdges()[k - 1] / Seconds(kDay));
  return shares;
}

auto Exponential(double mean_days) {
  return [=](double days) { return 1 - std::exp(-days / mean_days); };
}

Duration ExponentialDelay(Random& random, Duration mean) {
  return std::chrono::floor<Duration>(mean * -std::log(1 - random.Uniform()));
}

Arrival SteadyArrival() { return {{.as_of = kNow}, ByDelay(Buckets(), 0.5)}; }

double UpTo(const ByDelay& shares, Duration age) { return SumUpTo(shares, Seconds(age)); }

// What many reports show of these shares, if no event is older than `age`.
PartialCurve SeenUpTo(ByDelay shares, Duration age) {
  const size_t seen = DelayBucket(age) + 1U;
  shares.resize(seen);
  shares.resize(Buckets());
  return {shares, ByDelay(Buckets(), 10'000), seen};
}

MonitorSpec Maturing(std::vector<std::pair<Duration, double>> delay_curve = {}) {
  return {.maturity = 60 * kDay, .horizon = kHorizon, .delay_curve = std::move(delay_curve)};
}

Mass Events(double count) { return {count, count, 0}; }

Bin BinOf(double score) {
  const Bins& bins = Bins::For(Scale::kProbability);
  return bins.TwoDigits(bins.Of(score));
}

struct AtScore {
  double score = 0;
  double events = 0;
  double positives = 0;
};

std::vector<Cohort> OneCohort(const std::vector<AtScore>& rows) {
  Cohort cohort;
  for (const auto& [score, events, positives] : rows) {
    cohort.rows.push_back({BinOf(score), kUnflagged, Events(events), {Events(positives), Mass()}});
    cohort.weight[kUnflagged] += events;
  }
  return {cohort};
}

ReportRates Claimed(size_t of_class = kPositives) {
  return {Scale::kProbability, {}, of_class, kUnflagged};
}

// A thousand events in the bin from 0.20 to 0.21, which claim 205 positives. Two fifths have come.
struct YoungWindow {
  Reading reading;
  Pending pending{.classes = {{}}, .reports = 1000};

  YoungWindow() {
    reading.evidence.steps.push_back({.step = {0.2, 0.205, Events(82), Events(918)}});
    Pending::InGroup& group = pending.classes[kPositives][kUnflagged];
    group = {.rates = Claimed(), .weight = 123, .error = 12.3};
    group.Add(OneCohort({{0.2, 1000, 82}})[0], 0.4, 0.6);
  }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(forecast_test)

BOOST_AUTO_TEST_CASE(a_steady_level_is_pooled_over_its_cohorts) {
  std::vector<CohortCounts> cohorts;
  for (int day = 0; day < 40; ++day) cohorts.push_back({day % 2 == 0 ? 25.0 : 35.0, 20});
  const Level level = TrackLevel(cohorts).at(20);
  BOOST_CHECK_CLOSE(level.mean, 1.5, 2);
  // Between the Poisson errors of all the cohorts together, and of five.
  BOOST_TEST(level.deviation > 1.5 / std::sqrt(40 * 30));
  BOOST_TEST(level.deviation < 1.5 / std::sqrt(5 * 30));
}

BOOST_AUTO_TEST_CASE(a_jump_in_the_level_is_followed_at_once_and_leaves_the_past) {
  std::vector<CohortCounts> cohorts(30, {100, 100});
  cohorts.resize(33, {40, 100});
  const std::vector<Level> levels = TrackLevel(cohorts);
  BOOST_CHECK_CLOSE(levels[29].mean, 1, 3);
  BOOST_CHECK_CLOSE(levels[30].mean, 0.4, 5);
}

BOOST_AUTO_TEST_CASE(other_signs_move_a_level_only_until_its_own_reports_tell) {
  const auto last_level = [](double reports) {
    std::vector<CohortCounts> cohorts(30, {100, 100});
    cohorts.push_back(
        {.reported = reports, .expected = reports, .extra_jumps = 3, .jump_target = 3});
    return TrackLevel(cohorts).back().mean;
  };
  BOOST_TEST(last_level(0) > 2);
  BOOST_CHECK_CLOSE(last_level(100), 1, 5);
}

BOOST_DATA_TEST_CASE(the_elapsed_share_of_delays_matches_monte_carlo, data::make({0, 5, 60, 300}),
                     youngest_hours) {
  const Span scored{kNow - hours(youngest_hours) - kDay, kNow - hours(youngest_hours)};
  constexpr int kTrials = 100'000;
  Random random(1);
  double come = 0;
  for (int trial = 0; trial < kTrials; ++trial)
    come += scored.start + random.Within(kDay) + ExponentialDelay(random, 4 * kDay) <= kNow ? 1 : 0;
  const ElapsedDelays elapsed(scored, SteadyArrival(), Buckets());
  BOOST_CHECK_SMALL(elapsed.Sum(SharesOf(Exponential(4))) - come / kTrials, 0.006);
}

BOOST_AUTO_TEST_CASE(reported_and_pending_shares_add_up_to_what_is_due) {
  const ByDelay shares = SharesOf([](double days) { return std::min(days / 10, 1.0); });
  const DelayCurve curve{.sources = {{SteadyArrival(), shares, shares}}, .final_age = 10 * kDay};
  const Span scored{kNow - 4 * kDay, kNow - 3 * kDay};
  BOOST_CHECK_CLOSE(curve.Reported(scored), 0.35, 1e-6);
  BOOST_CHECK_CLOSE(curve.Pending(scored), 0.65, 1e-6);
  BOOST_TEST(curve.Pending({kNow - 12 * kDay, kNow - 11 * kDay}) == 0);
}

BOOST_AUTO_TEST_CASE(a_configured_curve_is_straight_between_its_points_and_then_fades) {
  const ByDelay shares = PriorShares(Maturing({{10 * kDay, 0.4}, {30 * kDay, 0.8}}), Buckets());
  BOOST_CHECK_CLOSE(UpTo(shares, 5 * kDay), 0.2, 1e-6);
  BOOST_CHECK_CLOSE(UpTo(shares, 20 * kDay), 0.6, 1e-6);
  // The last fifth starts to come at 2% a day, and so has a mean wait of ten days.
  BOOST_CHECK_CLOSE(UpTo(shares, 40 * kDay), 1 - 0.2 / std::exp(1), 1e-6);
  BOOST_TEST(PriorShares(Maturing(), Buckets()).empty());
}

BOOST_DATA_TEST_CASE(an_extrapolated_tail_is_within_two_standard_errors, data::make({8, 15, 30}),
                     mean_days) {
  const auto truth = Exponential(mean_days);
  PartialCurve curve = SeenUpTo(SharesOf(truth), 20 * kDay);
  const double error = AddTail(curve, {}, Maturing());
  const double added = UpTo(curve.shares, 60 * kDay) - truth(20);
  BOOST_CHECK_SMALL((truth(60) - truth(20)) / added - 1, 2 * error);
  BOOST_TEST(error < 0.4);
}

BOOST_AUTO_TEST_CASE(a_configured_curve_gives_the_tail_of_slow_sources_only) {
  const MonitorSpec spec = Maturing({{10 * kDay, 0.2}, {60 * kDay, 1}});
  const ByDelay prior = PriorShares(spec, Buckets());
  PartialCurve chargebacks = SeenUpTo(SharesOf([](double days) { return days / 100; }), 8 * kDay);
  AddTail(chargebacks, prior, spec);
  BOOST_CHECK_CLOSE(UpTo(chargebacks.shares, 60 * kDay), 0.5, 1e-6);
  PartialCurve reviews = SeenUpTo(SharesOf(Exponential(0.5)), 8 * kDay);
  AddTail(reviews, prior, spec);
  BOOST_CHECK_CLOSE(UpTo(reviews.shares, 60 * kDay), 1, 0.1);
}

BOOST_AUTO_TEST_CASE(rates_start_from_what_the_scores_claim) {
  BOOST_CHECK_CLOSE(Claimed(kPositives).At(BinOf(0.2)), 0.205, 1e-6);
  BOOST_CHECK_CLOSE(Claimed(kNegatives).At(BinOf(0.2)), 0.795, 1e-6);
}

BOOST_AUTO_TEST_CASE(many_reports_overrule_the_scores) {
  const std::vector<Cohort> cohorts = OneCohort({{0.01, 100'000, 2000}, {0.2, 40'000, 2000}});
  const std::array half_reported{0.5};
  ReportRates rates = Claimed();
  rates.FitLevel(cohorts, half_reported);
  BOOST_CHECK_CLOSE(rates.Expected(cohorts[0]).weight, 8000, 0.1);
  rates.FitShape(cohorts, half_reported);
  BOOST_CHECK_CLOSE(rates.At(BinOf(0.01)), 0.04, 3);
  BOOST_CHECK_CLOSE(rates.At(BinOf(0.2)), 0.1, 3);
}

BOOST_DATA_TEST_CASE(the_share_of_frauds_that_evade_is_recovered, data::make({0.0, 0.3, 0.6}),
                     share) {
  // The scores claim 945 and 2,050 positives. Those that evade fall as the events do, nine to one.
  const double evading = share * (945 + 2050);
  const std::vector<Cohort> cohorts =
      OneCohort({{0.01, 90'000, (1 - share) * 945 + 0.9 * evading},
                 {0.2, 10'000, (1 - share) * 2050 + 0.1 * evading}});
  BOOST_CHECK_SMALL(Claimed().FitEvasion(cohorts, 0.05).first - share, 0.02);
  BOOST_CHECK_CLOSE(Claimed().WithEvasion(cohorts, share).At(BinOf(0.2)) * 10'000,
                    cohorts[0].rows[1].reported[kPositives].weight, 1e-6);
}

BOOST_FIXTURE_TEST_CASE(pending_reports_turn_silent_events_into_positives, YoungWindow) {
  const Step step = Completed(reading, pending).steps.at(0).step;
  BOOST_CHECK_CLOSE(step.positive.weight, 205, 1e-6);
  BOOST_CHECK_CLOSE(step.negative.weight, 795, 1e-6);
  BOOST_CHECK_CLOSE(pending.CompletenessOf(Events(82), Events(918)).positives.value(), 0.4, 1e-6);
}

BOOST_FIXTURE_TEST_CASE(error_scenarios_are_the_ends_of_a_gamma_interval, YoungWindow) {
  std::vector<double> factors;
  ForEachErrorScenario(reading, pending, [&](const Evidence& evidence) {
    factors.push_back((evidence.steps.at(0).step.positive.weight - 82) / 123);
  });
  // An error of a tenth is that of chi-squared with 200 degrees of freedom, over 200.
  BOOST_REQUIRE_EQUAL(factors.size(), 2);
  BOOST_CHECK_CLOSE(factors[0], 162.728 / 200, 0.05);
  BOOST_CHECK_CLOSE(factors[1], 241.058 / 200, 0.05);
}

BOOST_FIXTURE_TEST_CASE(no_more_labels_are_pending_than_events_wait_for_one, YoungWindow) {
  // The rates would give 123 positives and 477 negatives, but only 100 events lack a label.
  reading.evidence.steps[0].step.negative = Events(818);
  reading.unlabeled = {Events(100)};
  Pending::InGroup& negatives = pending.classes.emplace_back()[kUnflagged];
  negatives.rates = Claimed(kNegatives);
  negatives.Add(OneCohort({{0.2, 1000, 82}})[0], 0.4, 0.6);
  const Step step = Completed(reading, pending).steps.at(0).step;
  BOOST_CHECK_CLOSE(step.positive.weight, 82 + 20.5, 1e-6);
  BOOST_CHECK_CLOSE(step.negative.weight, 818 + 79.5, 1e-6);
}

BOOST_AUTO_TEST_CASE(known_delays_are_learned_and_complete_the_latest_week) {
  Rig rig(R"(monitors: [{name: m, scores: {topic: s}, operating_points: {a: {threshold: 0.9}},
    labels: {sources: [{topic: l}], unlabeled: negative, blocked: never, maturity: 20d}}])");
  Random random(1);
  constexpr int kEvents = 12'000;
  constexpr Duration kHistory = 40 * kDay;
  std::map<Time, int> reports;
  std::vector<Time> frauds;  // That are reported by maturity.
  for (int id = 0; id < kEvents; ++id) {
    const Time time = kNow - kHistory + kHistory * id / kEvents;
    rig.Send("s", fmt::format(R"({{"id":{},"score":0.2,"timestamp":{}}})", id, UnixSeconds(time)));
    // Twice what the score claims.
    if (!random.Chance(0.4)) continue;
    const Duration delay = ExponentialDelay(random, 5 * kDay);
    if (delay <= 20 * kDay) frauds.push_back(time);
    if (time + delay < kNow) reports[time + delay] = id;
  }
  for (const auto& [time, id] : reports)
    rig.Send("l", fmt::format(R"({{"id":{},"label":1,"timestamp":{}}})", id, UnixSeconds(time)));

  const MonitorReport report = rig.Report();
  const auto truth = Exponential(5);
  BOOST_REQUIRE_EQUAL(report.delays.size(), 1);
  BOOST_REQUIRE_GT(report.delays[0].shares.size(), 5);
  for (const auto& [age, share] : report.delays[0].shares)
    BOOST_CHECK_SMALL(share - truth(Seconds(age) / Seconds(kDay)) / truth(20), 0.025);
  const QualityRow& week = Quality(report, "7d", Basis::kEstimated);
  const auto eventual = std::ranges::count_if(frauds, [&](Time t) { return t >= week.span.start; });
  BOOST_CHECK_CLOSE(week.evaluation.positives.weight, static_cast<double>(eventual), 8);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
