#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "core/base/error.h"
#include "tests/support/rig.h"

namespace cutoffd::test {
namespace {

using std::chrono::hours;

constexpr const char* kLabels = "labels: {sources: [{topic: l}], unlabeled: unknown}";

std::string Config(const std::string& rest, const std::string& scores = "") {
  return "monitors: [{name: m, scores: {topic: s, " + scores + "}, " + rest + "}]";
}

std::string WithPoints(const std::string& points) {
  return Config(fmt::format("{}, operating_points: {{{}}}", kLabels, points));
}

void Score(Rig& rig, int id, double score, Time time = kNow, const std::string& more = "") {
  rig.Send("s", fmt::format(R"({{"id":{},"score":{},"timestamp":{}{}}})", id, score,
                            UnixSeconds(time), more));
}

void Label(Rig& rig, int id, int label, Time time = kNow, const std::string& topic = "l") {
  rig.Send(topic,
           fmt::format(R"({{"id":{},"label":{},"timestamp":{}}})", id, label, UnixSeconds(time)));
}

Evaluation Observed(Rig& rig) { return Quality(rig.Report(), "30d", Basis::kObserved).evaluation; }

}  // namespace

BOOST_AUTO_TEST_SUITE(monitor_test)

BOOST_AUTO_TEST_CASE(counts_are_exact_for_a_threshold_inside_a_bin) {
  Rig rig(WithPoints("a: {threshold: 0.050005}"));
  Score(rig, 1, 0.050004);
  Score(rig, 2, 0.050005);
  Label(rig, 1, 1);
  Label(rig, 2, 1);
  const Cut cut = Observed(rig).points[0].deployed;
  BOOST_CHECK(cut.tp == 1 && cut.fn == 1);
}

BOOST_AUTO_TEST_CASE(a_new_threshold_judges_new_events_and_new_costs_price_history) {
  Rig rig(WithPoints("a: {threshold: 0.5, cost_ratio: 10}"));
  Score(rig, 1, 0.4);
  rig.Reload(WithPoints("a: {threshold: 0.3, cost_ratio: 20}"));
  Score(rig, 1, 0.4);
  Score(rig, 2, 0.4);
  Label(rig, 1, 1);
  Label(rig, 2, 1);
  const Cut cut = Observed(rig).points[0].deployed;
  BOOST_CHECK(cut.threshold == 0.3 && cut.tp == 1 && cut.fn == 1 && cut.cost == 20);
}

BOOST_AUTO_TEST_CASE(a_new_point_counts_from_now_and_the_others_keep_their_history) {
  Rig rig(WithPoints("decline: {threshold: 0.8}"));
  Score(rig, 1, 0.9);
  Score(rig, 2, 0.1);
  rig.Reload(WithPoints("review: {threshold: 0.2}, decline: {threshold: 0.8}"));
  Score(rig, 3, 0.5);
  const TrafficRow row = Traffic(rig.Report(), "1h");
  BOOST_CHECK_EQUAL(row.points[0].FlaggedRate().value(), 1);
  BOOST_CHECK_EQUAL(row.points[1].FlaggedRate().value(), 1.0 / 3);
}

BOOST_AUTO_TEST_CASE(a_new_maturity_applies_to_history) {
  const auto config = [](const char* maturity) {
    return Config(fmt::format(
        "labels: {{sources: [{{topic: l}}], unlabeled: negative, blocked: never, maturity: {}}}",
        maturity));
  };
  Rig rig(config("60d"));
  for (int id = 20; id > 0; --id) Score(rig, id, 0.5, kNow - id * kDay);
  MonitorReport report = rig.Report();
  BOOST_CHECK_EQUAL(Quality(report, "30d", Basis::kMature).events, 0);
  BOOST_CHECK(report.missing_bases.at(1).expected == FloorTo(kNow + 41 * kDay, kDay));
  rig.Reload(config("2d"));
  report = rig.Report();
  BOOST_CHECK_EQUAL(Quality(report, "30d", Basis::kMature).evaluation.negatives.weight, 18);
  BOOST_CHECK_EQUAL(Quality(report, "1d", Basis::kMature).evaluation.negatives.weight, 1);
}

BOOST_AUTO_TEST_CASE(a_longer_horizon_takes_out_only_what_was_put_in) {
  Rig rig(Config("labels: {sources: [{topic: l}], unlabeled: unknown, horizon: 2d}"));
  Score(rig, 1, 0.5, kNow - 5 * kDay);
  Label(rig, 1, 1);
  BOOST_CHECK_EQUAL(rig.Report().counts.late_labels, 1);
  rig.Reload(Config(kLabels));
  Label(rig, 1, 0, kNow - kDay);
  BOOST_CHECK_EQUAL(rig.Report().counts.late_labels, 0);
  BOOST_CHECK_EQUAL(Observed(rig).positives.weight, 1);
}

BOOST_AUTO_TEST_CASE(a_shorter_horizon_deletes_nothing_for_a_week) {
  const auto config = [](int days) {
    return Config(
        fmt::format("labels: {{sources: [{{topic: l}}], unlabeled: unknown, horizon: {}d}}", days));
  };
  for (const int days : {6, 8}) {
    Rig rig(config(120));
    auto traffic = [&, id = 0](Time time) mutable {
      rig.SetWall(time);
      for (int n = 0; n < 40; ++n) Score(rig, id++, 0.5, time);
      rig.GetEngine().Checkpoint();
    };
    traffic(kNow - 60 * kDay);
    traffic(kNow);
    rig.Reload(config(12));
    rig.GetEngine().Checkpoint();
    rig.Restart();
    traffic(kNow + days * kDay);
    rig.Reload(config(120));
    Label(rig, 0, 1);
    BOOST_CHECK_EQUAL(rig.Report().counts.unmatched_labels, days < 7 ? 0 : 1);
    const Inquiry all = rig.GetEngine().Intakes()[0]->Ask({});
    BOOST_CHECK_EQUAL(AnswerTo(all).row.events, days < 7 ? 120 : 80);
  }
}

BOOST_AUTO_TEST_CASE(new_limits_apply_to_history) {
  Rig rig(WithPoints("a: {threshold: 0.5, cost_ratio: 1}"));
  for (int id = 1; id < 10; ++id) {
    Score(rig, id, id / 10.0);
    Label(rig, id, id == 2 || id > 7 ? 1 : 0);
  }
  const auto constrained = [&] {
    return Observed(rig).points[0].advice.By(Rule::kConstrained).value().threshold;
  };
  BOOST_CHECK(constrained() == 0.8);
  rig.Reload(WithPoints("a: {threshold: 0.5, cost_ratio: 1, limits: {min_recall: 1}}"));
  BOOST_CHECK(constrained() == 0.2);
}

BOOST_AUTO_TEST_CASE(a_source_can_be_added_below_an_old_one) {
  Rig rig(Config(kLabels));
  Score(rig, 1, 0.5);
  Label(rig, 1, 1);
  rig.Reload(Config("labels: {sources: [{topic: reviews}, {topic: l}], unlabeled: unknown}"));
  Label(rig, 1, 0, kNow + hours(1), "reviews");
  BOOST_CHECK_EQUAL(Observed(rig).positives.weight, 1);
}

BOOST_AUTO_TEST_CASE(a_renamed_source_still_outranks_the_ones_below_it) {
  Rig rig(Config("labels: {sources: [{topic: k}, {topic: l}], unlabeled: unknown}"));
  Score(rig, 1, 0.5);
  Label(rig, 1, 1);
  rig.Reload(Config("labels: {sources: [{topic: k}, {topic: l, name: new}], unlabeled: unknown}"));
  Label(rig, 1, 0, kNow + hours(1), "k");
  BOOST_CHECK_EQUAL(Observed(rig).positives.weight, 1);
  Label(rig, 1, 0, kNow + hours(1));
  BOOST_CHECK_EQUAL(Observed(rig).negatives.weight, 1);
}

BOOST_AUTO_TEST_CASE(a_longer_window_does_not_claim_days_that_were_deleted) {
  Rig rig(Config(kLabels));
  for (int hour = 2400; hour >= 0; --hour) Score(rig, hour, 0.5, kNow - hours(hour));
  rig.Reload(Config(std::string(kLabels) + ", windows: {quality: 90d}"));
  const QualityRow row = Quality(rig.Report(), "90d", Basis::kObserved);
  BOOST_CHECK_LT(row.events, 1000);
  BOOST_CHECK_EQUAL(row.events, (kNow - row.span.start) / hours(1) + 1);
}

BOOST_AUTO_TEST_CASE(changes_that_would_misread_the_state_are_refused) {
  const auto labels = [](const std::string& sources,
                         const std::string& rest = "unlabeled: unknown") {
    return "labels: {sources: [" + sources + "], " + rest + "}";
  };
  const std::string both = "{topic: k}, {topic: l}";
  Rig rig(Config(labels(both)));
  Score(rig, 1, 0.5);
  Label(rig, 1, 1, kNow, "k");
  Label(rig, 1, 1);
  rig.Reload(Config(labels(both, "unlabeled: unknown, blocked: {at_or_above: 0.4}")));
  for (const std::string& config :
       {Config(labels(both), "scale: logit"), Config(labels("{topic: l}, {topic: k}")),
        Config(labels("{topic: k}, {topic: l, positive: 0, negative: 1}")),
        Config(labels(both, "unlabeled: negative, maturity: 9d, blocked: {at_or_above: 0.4}"))}) {
    BOOST_CHECK_THROW(rig.Reload(config), UsageError);
  }
  BOOST_CHECK_NO_THROW(
      rig.Reload(Config(labels(both, "unlabeled: negative, maturity: 9d, blocked: never"))));
}

BOOST_AUTO_TEST_CASE(blocked_events_stay_out_unless_a_holdout_stands_in_for_them) {
  Rig rig(Config(
      "labels: {sources: [{topic: l}], unlabeled: negative, maturity: 1d, blocked: {at_or_above: "
      "0.8}}, operating_points: {a: {threshold: 0.8, cost_ratio: 1}}",
      "fields: {weight: w}"));
  const Time then = kNow - 3 * kDay;
  Score(rig, 1, 0.1, then);
  Score(rig, 2, 0.9, then);
  Label(rig, 2, 1);
  QualityRow row = Quality(rig.Report(), "7d", Basis::kMature);
  BOOST_CHECK(row.events == 2 && row.blocked == 1 && row.unblocked_only);
  BOOST_CHECK(!row.evaluation.points[0].deployed.Precision());
  BOOST_CHECK(!row.evaluation.points[0].advice.By(Rule::kEmpirical));
  Score(rig, 9, 0.05, then, R"(,"w":20)");
  BOOST_CHECK(Quality(rig.Report(), "7d", Basis::kMature).unblocked_only);

  Score(rig, 3, 0.95, then, R"(,"w":20)");
  Label(rig, 3, 1);
  row = Quality(rig.Report(), "7d", Basis::kMature);
  BOOST_CHECK(row.blocked == 1 && !row.unblocked_only);
  BOOST_CHECK_EQUAL(row.evaluation.points[0].deployed.tp, 20);
}

BOOST_AUTO_TEST_CASE(values_past_the_cap_go_to_other_until_a_place_expires) {
  Rig rig(Config("segments: [c], max_segment_values: 2"));
  for (int id = 0; id < 5; ++id) Score(rig, id, 0.5, kNow, fmt::format(R"(,"c":"v{}")", id));
  Score(rig, 5, 0.5);
  MonitorReport report = rig.Report();
  BOOST_CHECK_EQUAL(Traffic(report, "1h", "c=v1").events, 1);
  BOOST_CHECK_EQUAL(Traffic(report, "1h", "c=__other__").events, 3);
  BOOST_CHECK_EQUAL(Traffic(report, "1h", "c=__missing__").events, 1);

  const Time later = kNow + 40 * kDay;
  rig.SetWall(later);
  for (int id = 10; id < 50; ++id) Score(rig, id, 0.5, later, R"(,"c":"v0")");
  rig.GetEngine().Checkpoint();
  Score(rig, 99, 0.5, later, R"(,"c":"new")");
  report = rig.Report();
  BOOST_CHECK_EQUAL(Traffic(report, "1h", "c=new").events, 1);
  BOOST_CHECK_EQUAL(report.traffic.size(), 3 * 3);
}

BOOST_AUTO_TEST_CASE(a_system_clock_that_jumps_ahead_and_back_deletes_nothing) {
  Rig rig(Config(kLabels));
  for (int id = 0; id < 40; ++id) Score(rig, id, 0.5);
  rig.SetWall(kNow + 900 * kDay);
  Score(rig, 40, 0.5);
  rig.GetEngine().Checkpoint();
  BOOST_CHECK_EQUAL(Traffic(rig.Report(), "1h").events, 0);
  rig.SetWall(kNow);
  Label(rig, 0, 1);
  BOOST_CHECK_EQUAL(Quality(rig.Report(), "7d", Basis::kObserved).events, 41);
  BOOST_CHECK_EQUAL(Observed(rig).positives.weight, 1);
}

BOOST_AUTO_TEST_CASE(a_repeat_of_a_forgotten_id_is_expired_and_not_counted_twice) {
  Rig rig(Config(kLabels));
  Score(rig, 0, 0.5);
  rig.GetEngine().Checkpoint();
  const Time later = kNow + 40 * kDay;
  rig.SetWall(later);
  for (int id = 1; id <= 40; ++id) Score(rig, id, 0.5, later);
  rig.GetEngine().Checkpoint();
  rig.Restart();
  Score(rig, 0, 0.5);
  const Counts counts = rig.Report().counts;
  BOOST_CHECK_EQUAL(counts.scores, 41);
  BOOST_CHECK_EQUAL(counts.Rejected(static_cast<size_t>(Rejection::kExpired)), 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cutoffd::test
