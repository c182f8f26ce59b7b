#include "tests/support/naive_model.h"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <map>
#include <optional>
#include <set>

namespace cutoffd::test {
namespace {

constexpr double kReview = 0.05;
constexpr double kDecline = 0.6;

struct Joined {
  RawScore score;
  std::optional<RawLabel> winner;
};

int64_t Micros(Time time) { return time.time_since_epoch().count(); }

bool IsIn(const RawScore& score, const std::string& segment, Span span) {
  return score.time >= span.start && score.time < span.end &&
         (segment == "all" || segment == "country=" + score.country);
}

void CheckClose(std::optional<double> actual, std::optional<double> expected) {
  BOOST_REQUIRE_EQUAL(actual.has_value(), expected.has_value());
  if (actual && expected) BOOST_CHECK_SMALL(*actual - *expected, 1e-9 * (1 + std::abs(*expected)));
}

void CheckSpan(const auto& row, Time clock, std::optional<Duration> maturity) {
  const std::map<std::string, Duration> lengths{{"1h", std::chrono::hours(1)},
                                                {"36h", std::chrono::hours(36)},
                                                {"1d", kDay},
                                                {"14d", 14 * kDay}};
  const Duration length = lengths.at(row.window);
  BOOST_CHECK(row.span.end - row.span.start == length);
  if (maturity) {
    BOOST_CHECK(row.span.end <= clock - *maturity);
    BOOST_CHECK(row.span.end > clock - *maturity - std::max(length / 7, kDay));
  } else {
    BOOST_CHECK(row.span.end > clock && row.span.end <= clock + length / 7);
  }
}

void CheckTraffic(const TrafficRow& row, const std::map<std::string, Joined>& joined) {
  int64_t events = 0;
  int64_t reviewed = 0;
  int64_t declined = 0;
  for (const auto& [id, event] : joined) {
    if (!IsIn(event.score, row.segment, row.span)) continue;
    ++events;
    reviewed += event.score.score >= kReview ? 1 : 0;
    declined += event.score.score >= kDecline ? 1 : 0;
  }
  BOOST_CHECK_EQUAL(row.events, events);
  BOOST_CHECK_EQUAL(row.points.at(0).flagged, reviewed);
  BOOST_CHECK_EQUAL(row.points.at(1).flagged, declined);
}

struct ByScore {
  double positive = 0;
  double negative = 0;
};

std::optional<double> PairwiseAuc(const std::map<double, ByScore>& weights) {
  double right = 0;
  double pairs = 0;
  for (const auto& [high, a] : weights) {
    for (const auto& [low, b] : weights) {
      pairs += a.positive * b.negative;
      if (high >= low) right += a.positive * b.negative * (high > low ? 1 : 0.5);
    }
  }
  return pairs > 0 ? std::optional(right / pairs) : std::nullopt;
}

void CheckConfusion(const Cut& cut, const std::map<double, ByScore>& weights, double threshold) {
  ByScore flagged;
  ByScore passed;
  for (const auto& [score, weight] : weights) {
    (score >= threshold ? flagged : passed).positive += weight.positive;
    (score >= threshold ? flagged : passed).negative += weight.negative;
  }
  CheckClose(cut.tp, flagged.positive);
  CheckClose(cut.fp, flagged.negative);
  CheckClose(cut.fn, passed.positive);
  CheckClose(cut.tn, passed.negative);
}

double CostOf(const RawScore& score, bool positive) {
  if (score.score >= kDecline) return positive ? 0 : 8;
  if (score.score >= kReview) return 3;
  return positive ? 15 + score.amount : 0;
}

void CheckQuality(const QualityRow& row, const std::map<std::string, Joined>& joined,
                  bool presume) {
  int64_t events = 0;
  int64_t blocked = 0;
  double cost = 0;
  std::map<double, ByScore> weights;
  for (const auto& [id, event] : joined) {
    const RawScore& score = event.score;
    if (!IsIn(score, row.segment, row.span)) continue;
    ++events;
    if (presume && score.declined) {
      ++blocked;
    } else if (presume || event.winner) {
      const bool positive = event.winner && event.winner->positive;
      (positive ? weights[score.score].positive : weights[score.score].negative) += score.weight;
      cost += score.weight * CostOf(score, positive);
    }
  }
  BOOST_CHECK_EQUAL(row.events, events);
  BOOST_CHECK_EQUAL(row.blocked, blocked);
  CheckClose(row.evaluation.roc_auc, PairwiseAuc(weights));
  CheckConfusion(row.evaluation.points.at(0).deployed, weights, kReview);
  CheckConfusion(row.evaluation.points.at(1).deployed, weights, kDecline);
  CheckClose(row.evaluation.points.at(0).deployed.cost, cost);
}

}  // namespace

std::string RawScore::Json() const {
  return fmt::format(
      R"({{"id":"{}","timestamp":{},"score":{},"w":{},"amount":{},"country":"{}","declined":{}}})",
      id, Micros(time), score, weight, amount, country, declined);
}

std::string RawLabel::Json() const {
  return fmt::format(R"({{"id":"{}","timestamp":{},"label":{}}})", id, Micros(time), positive);
}

std::string NaiveModel::Yaml() const {
  return fmt::format(R"(
monitors:
  - name: model
    scores: {{topic: scores, fields: {{amount: amount, weight: w}}}}
    labels:
      sources: [{{topic: labels0}}, {{topic: labels1}}]
      unlabeled: {}
      blocked: {{field: declined, values: [true]}}
      maturity: {}d
      horizon: {}d
    operating_points:
      review:
        threshold: {}
        costs: {{false_positive: 3, true_positive: 3, false_negative: {{fixed: 15, per_amount: 1}}}}
      decline: {{threshold: {}, costs: {{false_positive: 8}}}}
    segments: [country]
    windows: {{traffic: [1h, 36h], quality: [1d, 36h, 14d]}}
)",
                     presume_negative ? "negative" : "unknown", maturity_days, horizon_days,
                     kReview, kDecline);
}

void NaiveModel::Check(const MonitorReport& report) const {
  std::map<std::string, Joined> joined;
  for (const RawScore& score : scores) {
    RawScore& first = joined.try_emplace(score.id, Joined{score, {}}).first->second.score;
    if (score.time < first.time) first = score;
  }
  const std::set<RawLabel> distinct(labels.begin(), labels.end());
  int64_t unmatched = 0;
  int64_t late = 0;
  for (const RawLabel& label : distinct) {
    const auto event = joined.find(label.id);
    if (event == joined.end()) {
      ++unmatched;
    } else if (label.time - event->second.score.time > horizon_days * kDay) {
      ++late;
    } else if (auto& winner = event->second.winner;
               !winner || std::tie(label.source, label.time, label.positive) >
                              std::tie(winner->source, winner->time, winner->positive)) {
      winner = label;
    }
  }
  BOOST_CHECK_EQUAL(report.counts.scores, std::ssize(joined));
  BOOST_CHECK_EQUAL(report.counts.duplicates, std::ssize(scores) - std::ssize(joined));
  BOOST_CHECK_EQUAL(report.counts.labels, std::ssize(distinct));
  BOOST_CHECK_EQUAL(report.counts.unmatched_labels, unmatched);
  BOOST_CHECK_EQUAL(report.counts.late_labels, late);

  std::set<std::string> segments;
  for (const TrafficRow& row : report.traffic) {
    BOOST_TEST_INFO_SCOPE(row.segment + ' ' + row.window);
    segments.insert(row.segment);
    CheckSpan(row, report.clock, std::nullopt);
    CheckTraffic(row, joined);
  }
  BOOST_CHECK_EQUAL(report.quality.size(), segments.size() * ((presume_negative ? 3 : 6) +
                                                              (report.delays.empty() ? 0 : 3)));
  for (const QualityRow& row : report.quality) {
    if (row.basis == Basis::kEstimated) continue;
    BOOST_TEST_INFO_SCOPE(fmt::format("{} {} {}", row.segment, row.window, Name(row.basis)));
    CheckSpan(row, report.clock,
              row.basis == Basis::kMature ? std::optional(maturity_days * kDay) : std::nullopt);
    CheckQuality(row, joined, presume_negative);
    for (const auto& [id, event] : joined) {
      if (row.segment != "all" || !IsIn(event.score, "all", row.span)) continue;
      if (!segments.contains("country=" + event.score.country)) BOOST_FAIL("a segment is missing");
    }
  }
}

}  // namespace cutoffd::test
