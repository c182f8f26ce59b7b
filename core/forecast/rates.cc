#include "core/forecast/rates.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/stats/logistic.h"

namespace cutoffd {
namespace {

// No score is taken at its word that a class is rarer than this.
constexpr double kLeastClaim = 1e-5;
// Scores are corrected in bands, each with enough reports for an error of about a fifth.
constexpr double kMostBands = 16;
constexpr double kLeastReportsPerBand = 25;
// In reports: how firmly the level, a band, and the amounts stay as they were.
constexpr double kLevelPrior = 2;
constexpr double kBandPrior = 15;
constexpr double kAmountPrior = 10;

constexpr double kLeastWeight = 1e-9;  // Ranks are divided by the total weight.

// The log-odds of a good model for rare fraud, with this share of the events above a score. They
// are about linear in the logit of the rank. Reports soon correct both numbers.
double UsualLogOdds(double above) {
  constexpr double kAtMedian = -5.5;
  constexpr double kSlope = 1.1;
  constexpr double kMargin = 1e-6;  // Keeps the logit finite.
  return kAtMedian - kSlope * Logit(std::clamp(above, kMargin, 1 - kMargin));
}

}  // namespace

ReportRates::ReportRates(Scale scale, std::span<const Cohort> cohorts, size_t of_class,
                         size_t group, double clustering)
    : bins_(&Bins::For(scale)),
      class_(of_class),
      group_(group),
      rates_(bins_->TwoDigitCount()),
      clustering_(clustering) {
  std::vector<double> weights(rates_.size());
  for (const Cohort& cohort : scale == Scale::kRaw ? cohorts : cohorts.first(0)) {
    for (const Cohort::Row& row : cohort.rows) weights[Place(row.bin)] += row.events.weight;
  }
  const double all = std::accumulate(weights.begin(), weights.end(), kLeastWeight);
  double above = all;
  for (size_t number = 0; number < bins_->Count(); ++number) {
    const auto bin = static_cast<Bin>(number);
    if (bins_->TwoDigits(bin) != bin) continue;
    double claim = bins_->LowerEdge(bin) / 2 + bins_->UpperEdge(bin, /*three_digits=*/false) / 2;
    if (scale == Scale::kLogit) claim = Sigmoid(claim);
    if (scale == Scale::kRaw)
      claim = Sigmoid(UsualLogOdds((above - weights[Place(bin)] / 2) / all));
    above -= weights[Place(bin)];
    rates_[Place(bin)] = std::max(of_class == kPositives ? claim : 1 - claim, kLeastClaim);
  }
}

Mass ReportRates::Reported(const Cohort& cohort) const {
  Mass sum;
  for (const Cohort::Row& row : cohort.rows) {
    if (row.group == group_) sum += row.reported[class_];
  }
  return Clustered(sum, clustering_);
}

Mass ReportRates::Expected(const Cohort& cohort) const {
  Mass sum;
  for (const Cohort::Row& row : cohort.rows) {
    if (row.group == group_) sum += row.events * At(row.bin);
  }
  return Clustered(sum, clustering_);
}

void ReportRates::FitLevel(std::span<const Cohort> cohorts, std::span<const double> shares) {
  double reported = 0;
  Mass expected;
  for (size_t d = 0; d < cohorts.size(); ++d) {
    reported += Reported(cohorts[d]).weight;
    expected += Expected(cohorts[d]) * shares[d];
  }
  const double prior = kLevelPrior * expected.Unit();
  // The claims may be off by any factor, so they count for little beside a few reports.
  const double level = (reported + prior / (1 + reported / prior)) /
                       (expected.weight + prior / (1 + reported / prior));
  for (double& rate : rates_) rate *= level;
}

void ReportRates::FitShape(std::span<const Cohort> cohorts, std::span<const double> shares) {
  std::vector<double> reported(rates_.size());
  std::vector<Mass> expected(rates_.size());
  Mass all_reported;
  for (size_t d = 0; d < cohorts.size(); ++d) {
    for (const Cohort::Row& row : cohorts[d].rows) {
      if (row.group != group_) continue;
      all_reported += Clustered(row.reported[class_], clustering_);
      reported[Place(row.bin)] += row.reported[class_].weight;
      expected[Place(row.bin)] += Clustered(row.events, clustering_) * (At(row.bin) * shares[d]);
    }
  }
  const Mass all_expected = std::accumulate(expected.begin(), expected.end(), Mass());
  if (all_reported.weight <= 0 || all_expected.weight <= 0) return;
  const double level = all_reported.weight / all_expected.weight;

  // Bands hold equal parts of the reports, seen and expected.
  const double bands =
      std::clamp(std::floor(all_reported.EffectiveCount() / kLeastReportsPerBand), 1.0, kMostBands);
  const auto places = std::views::iota(size_t{0}, rates_.size());
  std::vector<size_t> band;
  double below = 0;
  for (const size_t place : places) {
    const double part =
        (reported[place] + level * expected[place].weight) / (2 * all_reported.weight);
    band.push_back(static_cast<size_t>(std::clamp((below + part / 2) * bands, 0.0, bands - 1)));
    below += part;
  }
  std::vector<std::pair<double, Mass>> sums(static_cast<size_t>(bands));
  for (const size_t place : places) {
    sums[band[place]].first += reported[place];
    sums[band[place]].second += expected[place] * level;
  }
  Mass after;
  for (const size_t place : places) {
    const auto& [seen, due] = sums[band[place]];
    const double factor = (seen + kBandPrior * due.Unit()) / (due.weight + kBandPrior * due.Unit());
    rates_[place] *= factor;
    after += expected[place] * factor;
  }
  for (double& rate : rates_) rate *= all_expected.weight / after.weight;
  if (after.amount <= 0) return;
  const double count = all_reported.EffectiveCount();
  amount_ratio_ = std::lerp(
      amount_ratio_, all_reported.amount / all_reported.weight / (after.amount / after.weight),
      count / (count + kAmountPrior));
}

double ReportRates::MeanRate(std::span<const Cohort> cohorts) const {
  double expected = 0;
  double events = 0;
  for (const Cohort& cohort : cohorts) {
    expected += Expected(cohort).weight;
    events += cohort.weight[group_];
  }
  return Ratio(expected, events).value_or(0);
}

std::pair<double, double> ReportRates::FitEvasion(std::span<const Cohort> cohorts,
                                                  double prior_odds) const {
  // The posterior is taken on a grid of evading shares, 5% apart.
  constexpr size_t kSteps = 20;
  std::vector<double> reported(rates_.size());
  Mass all;
  for (const Cohort& cohort : cohorts) {
    for (const Cohort::Row& row : cohort.rows) {
      if (row.group == group_) reported[Place(row.bin)] += row.reported[class_].weight;
    }
    all += Reported(cohort);
  }
  const double mean_rate = MeanRate(cohorts);
  if (mean_rate <= 0) return {0, 0};
  std::array<double, kSteps> log_posterior{};
  log_posterior.fill(std::log(prior_odds / kSteps));
  log_posterior[0] = 0;
  for (size_t place = 0; place < rates_.size(); ++place) {
    for (size_t step = 1; step < kSteps && reported[place] > 0; ++step) {
      log_posterior[step] +=
          reported[place] / all.Unit() *
          std::log(std::lerp(1, mean_rate / rates_[place], static_cast<double>(step) / kSteps));
    }
  }
  const double best = std::ranges::max(log_posterior);
  std::array<double, 3> moments{};
  for (size_t step = 0; step < kSteps; ++step) {
    const double share = static_cast<double>(step) / kSteps;
    for (size_t power = 0; power < moments.size(); ++power)
      moments[power] += std::exp(log_posterior[step] - best) * std::pow(share, power);
  }
  const double mean = moments[1] / moments[0];
  return {mean, std::sqrt(std::max(moments[2] / moments[0] - mean * mean, 0.0))};
}

ReportRates ReportRates::WithEvasion(std::span<const Cohort> cohorts, double share) const {
  ReportRates mixed = *this;
  const double mean_rate = MeanRate(cohorts);
  for (double& rate : mixed.rates_) rate = std::lerp(rate, mean_rate, std::clamp(share, 0.0, 1.0));
  return mixed;
}

}  // namespace cutoffd
