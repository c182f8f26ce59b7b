#include "core/forecast/chain_ladder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/forecast/tail.h"
#include "core/forecast/working_delays.h"
#include "core/series/delays.h"

namespace cutoffd {
namespace {

// Of fitting shares and levels in turn. A fixed number bounds the time that a report takes.
constexpr int kRounds = 12;
// In reports: how firmly a cohort's level is drawn to the mean, the curve to the configured one,
// or else to that of both groups.
constexpr double kLevelPrior = 5;
constexpr double kCurvePrior = 10;
constexpr double kGroupPrior = 1;
// The mean place of fewer reports is mostly chance, so they are taken to fill their bucket evenly.
constexpr double kLeastReportsForPlace = 3;
constexpr double kMiddleOfBucket = 0.5;
// Until this age has been seen, reviews cannot be told from chargebacks by their delays.
constexpr Duration kAgeToTellSourcesApart = 2 * kDay;
// A curve that no report stands behind is a guess, and has this relative error.
constexpr double kErrorOfGuess = 0.5;
constexpr double kLeastTotal = 1e-9;  // Shares are divided by their total.

// The mean place of one source's reports in each bucket.
ByDelay PlacesOf(std::span<const CohortReports> reports, size_t buckets) {
  std::vector<Mass> sums(buckets);
  for (const CohortReports& own : reports) sums[own.cell.bucket] += own.mass;
  ByDelay places;
  for (const Mass& sum : sums)
    places.push_back(sum.EffectiveCount() < kLeastReportsForPlace ? kMiddleOfBucket
                                                                  : sum.amount / sum.weight);
  return places;
}

// Reports by cohort, source and delay.
class Triangle {
 public:
  Triangle(const MonitorSpec& spec, const History& history, std::span<const Cohort> cohorts,
           size_t of_class, double clustering)
      : spec_(&spec),
        cohorts_(cohorts),
        buckets_(DelayBucket(spec.horizon) + 1U),
        clustering_(clustering) {
    Duration patience = spec.alerts.GetDuration(kMinQuiet);
    for (const SourceSpec& source : spec.sources)
      patience = std::max(patience, source.expect_every.value_or(patience));
    const std::span<const LabelTimes> times = history.LabelTimesOfSources();
    std::vector<std::vector<CohortReports>> reports(std::max(times.size(), spec.sources.size()));
    for (size_t d = 0; d < cohorts.size(); ++d) {
      for (const auto& [code, tally] :
           SumPacked(history.Delays().Histograms(kAllSegment, cohorts[d].slice))) {
        const DelayCell cell = DelayCell::FromCode(code);
        const bool hidden = cell.blocked && spec.unlabeled == Unlabeled::kNegative;
        if (cell.positive == (of_class == kPositives) && cell.bucket < buckets_ && !hidden)
          reports.at(cell.source).push_back({d, cell, tally.ToMass()});
      }
    }
    for (size_t id = 0; id < reports.size(); ++id) {
      Arrival arrival{
          (id < times.size() ? times[id] : LabelTimes()).RhythmAt(history.Clock(), patience),
          ByDelay(buckets_, kMiddleOfBucket)};
      if (arrival.week.EverCloses()) {
        reports[id] = InWorkingTime(reports[id], cohorts, arrival, buckets_);
      } else {
        arrival.places = PlacesOf(reports[id], buckets_);
      }
      AddSource(arrival);
      for (const auto& [cohort, cell, mass] : reports[id]) Count(cohort, cell, mass);
    }
  }

  [[nodiscard]] size_t Buckets() const { return buckets_; }
  [[nodiscard]] size_t Sources() const { return sources_.size(); }

  // `start` has shares for each source, which count for as much as `start_weight` reports. `prior`
  // is the configured curve, or empty.
  [[nodiscard]] DelayCurve Fit(std::span<const size_t> groups, const std::vector<ByDelay>& start,
                               double start_weight, const ByDelay& prior) const {
    Mass all;
    for (const size_t group : groups) all += gained_[group];
    std::vector<PartialCurve> parts =
        FitShares(groups, clustering_ * all.Unit(), start, start_weight);
    DelayCurve curve{.final_age = spec_->FinalAge(), .reports = all.EffectiveCount()};
    const double final_age = Seconds(spec_->FinalAge());
    double total = 0;
    for (size_t id = 0; id < parts.size(); ++id) {
      PartialCurve& part = parts[id];
      const double seen = SumUpTo(part.shares, final_age);
      for (size_t k = 0; k < part.seen && DelayEdges()[k] <= final_age; ++k) {
        curve.variance += std::abs(part.shares[k]) / (part.exposure[k] + 1);
      }
      // The configured curve is that of the last source, and of others once it can be seen to fit.
      const bool prior_applies =
          id + 1 == parts.size() || DelayEdges()[part.seen - 1] >= Seconds(kAgeToTellSourcesApart);
      const double error = AddTail(part, prior_applies ? prior : ByDelay(), *spec_);
      const double whole = SumUpTo(part.shares, final_age);
      total += whole;
      curve.assumed += std::abs(whole - seen);
      curve.assumed_error += error * std::abs(whole - seen);
    }
    // Only with a `delay_curve` that is still at 0 at every age seen, or with no report at all.
    if (total <= 0) {
      if (!prior.empty()) parts.back().shares = prior;
      total = curve.assumed = std::max(SumUpTo(parts.back().shares, final_age), kLeastTotal);
      curve.assumed_error = total * kErrorOfGuess;
    }
    curve.variance /= total * total;
    curve.assumed /= total;
    curve.assumed_error /= total;
    for (size_t id = 0; id < parts.size(); ++id) {
      ByDelay shares = std::move(parts[id].shares);
      for (double& share : shares) share /= total;
      ByDelay due = shares;
      due.resize(DelayBucket(spec_->FinalAge()) + 1U);
      due.back() += SumUpTo(due, final_age) - std::accumulate(due.begin(), due.end(), 0.0);
      curve.sources.push_back({sources_[id].arrival, std::move(shares), std::move(due)});
    }
    return curve;
  }

 private:
  // One source's part of the triangle, summed over the cohorts.
  struct SourceCounts {
    Arrival arrival;
    std::vector<ElapsedDelays> elapsed;  // For each cohort, within the buckets seen.
    size_t seen = 1;                     // How many buckets enough events have reached.
    ByGroup<ByDelay> reports;
  };

  void AddSource(const Arrival& arrival) {
    SourceCounts& source = sources_.emplace_back(
        SourceCounts{.arrival = arrival, .reports = {ByDelay(buckets_), ByDelay(buckets_)}});
    ByDelay reached(buckets_);
    double events = 0;
    for (const Cohort& cohort : cohorts_) {
      const double weight = cohort.weight[kUnflagged] + cohort.weight[kFlagged];
      events += weight;
      ElapsedDelays(cohort.scored, arrival, buckets_).ForEach([&](size_t k, double elapsed) {
        reached[k] += weight * elapsed;
      });
    }
    for (size_t k = 1; k < buckets_; ++k) {
      if (reached[k] > kShareToSeeAnAge * events) source.seen = k + 1;
    }
    for (const Cohort& cohort : cohorts_)
      source.elapsed.emplace_back(cohort.scored, arrival, source.seen);
  }

  void Count(size_t cohort, const DelayCell& cell, const Mass& mass) {
    SourceCounts& source = sources_.at(cell.source);
    if (cell.bucket >= source.seen) return;
    const size_t group = cell.flagged ? kFlagged : kUnflagged;
    const double net = cell.withdrawn ? -mass.weight : mass.weight;
    source.reports[group][cell.bucket] += net;
    by_cohort_[cohort][group] += net;
    if (!cell.withdrawn) gained_[group] += mass;
  }

  // Reports are a cohort's level times a bucket's share. Each round fits one given the other
  // (iterative proportional fitting). `unit` is the weight of one effective report.
  [[nodiscard]] std::vector<PartialCurve> FitShares(std::span<const size_t> groups, double unit,
                                                    const std::vector<ByDelay>& start,
                                                    double start_weight) const {
    const auto of_groups = [&](const auto& value_of) {
      double sum = 0;
      for (const size_t group : groups) sum += value_of(group);
      return sum;
    };
    std::vector<double> events;
    std::vector<double> reports;
    for (size_t d = 0; d < cohorts_.size(); ++d) {
      events.push_back(of_groups([&](size_t g) { return cohorts_[d].weight[g]; }));
      reports.push_back(
          std::max(of_groups([&](size_t g) { return by_cohort_[d][g]; }) / unit, 0.0));
    }
    double start_total = 0;
    for (size_t id = 0; id < sources_.size(); ++id)
      start_total += SumUpTo(start[id], DelayEdges()[sources_[id].seen - 1]);
    start_weight *= std::max(start_total, 0.0);

    std::vector<PartialCurve> parts(sources_.size(), {ByDelay(buckets_), ByDelay(buckets_)});
    std::vector<double> levels = events;
    for (int round = 0; round < kRounds; ++round) {
      double total = 0;
      for (size_t id = 0; id < parts.size(); ++id) {
        PartialCurve& part = parts[id];
        const SourceCounts& source = sources_[id];
        part.seen = source.seen;
        part.exposure.assign(buckets_, round == 0 ? 0 : start_weight);
        for (size_t d = 0; d < levels.size(); ++d) {
          source.elapsed[d].ForEach(
              [&](size_t k, double elapsed) { part.exposure[k] += levels[d] * elapsed; });
        }
        for (size_t k = 0; k < part.seen; ++k) {
          const double assumed =
              round == 0 || start_weight == 0 ? 0 : start_weight * start[id][k] / start_total;
          const double counted = of_groups([&](size_t g) { return source.reports[g][k]; }) / unit;
          total += part.shares[k] = Ratio(counted + assumed, part.exposure[k]).value_or(0);
        }
      }
      levels = FitLevels(parts, total, events, reports);
    }
    return parts;
  }

  // Each cohort's reports once it has reached all the ages seen, whose shares add up to `total`.
  // It is a credibility estimate (gamma-Poisson): a cohort with few reports keeps the mean rate, as
  // in Bornhuetter-Ferguson, and one with many goes by its own, as in the plain chain ladder.
  [[nodiscard]] std::vector<double> FitLevels(std::span<const PartialCurve> parts, double total,
                                              std::span<const double> events,
                                              std::span<const double> reports) const {
    std::vector<double> levels(events.size());
    if (total <= 0) return levels;
    std::vector<double> developed(events.size());
    for (size_t d = 0; d < events.size(); ++d) {
      for (size_t id = 0; id < parts.size(); ++id)
        developed[d] += sources_[id].elapsed[d].Sum(parts[id].shares) / total;
    }
    const double rate =
        Ratio(std::accumulate(reports.begin(), reports.end(), 0.0),
              std::inner_product(events.begin(), events.end(), developed.begin(), 0.0))
            .value_or(0);
    for (size_t d = 0; d < events.size(); ++d) {
      levels[d] = rate * events[d] * (reports[d] + kLevelPrior) /
                  (rate * events[d] * std::max(developed[d], 0.0) + kLevelPrior);
    }
    return levels;
  }

  const MonitorSpec* spec_;
  std::span<const Cohort> cohorts_;
  size_t buckets_;
  double clustering_;
  std::vector<SourceCounts> sources_;
  std::vector<ByGroup<double>> by_cohort_{cohorts_.size()};  // Reports less withdrawals.
  ByGroup<Mass> gained_;                                     // Reports alone.
};

}  // namespace

ByGroup<DelayCurve> LearnDelays(const MonitorSpec& spec, const History& history,
                                std::span<const Cohort> cohorts, size_t of_class,
                                double clustering) {
  const Triangle triangle(spec, history, cohorts, of_class, clustering);
  const ByDelay prior = PriorShares(spec, triangle.Buckets());
  std::vector<ByDelay> start(triangle.Sources(), ByDelay(triangle.Buckets()));
  if (prior.empty()) {
    const DelayCurve both = triangle.Fit(std::array{kUnflagged, kFlagged}, start, 0, prior);
    std::ranges::transform(both.sources, start.begin(), &SourceCurve::shares);
  } else {
    start.back() = prior;
  }
  const double start_weight = prior.empty() ? kGroupPrior : kCurvePrior;
  return {triangle.Fit(std::array{kUnflagged}, start, start_weight, prior),
          triangle.Fit(std::array{kFlagged}, start, start_weight, prior)};
}

}  // namespace cutoffd
