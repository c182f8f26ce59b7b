#include "core/forecast/working_delays.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace cutoffd {
namespace {

// Most cells allow only one or two working delays, so the shares settle quickly.
constexpr int kRounds = 15;
// At how many times within its cohort an event is tried: hourly for a day's cohort, and less finely
// for delays whose buckets are a day wide themselves.
constexpr int kFineTimes = 24;
constexpr int kCoarseTimes = 4;
constexpr Duration kCoarseFrom = 5 * kDay;

// The working delays that one cohort's calendar bucket may stand for.
struct Candidates {
  size_t first = 0;  // The bucket of the first weight.
  ByDelay overlaps;  // The share of each bucket that lies within it, summed over the times tried.
  double reports = 0;

  // The chance of each, if buckets are as common as `shares` says.
  [[nodiscard]] ByDelay Posterior(const ByDelay& shares) const {
    ByDelay chances = overlaps;
    for (size_t i = 0; i < chances.size(); ++i) chances[i] *= shares[first + i];
    const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
    for (double& chance : chances) chance = Ratio(chance, sum).value_or(0);
    return chances;
  }
};

Candidates CandidatesOf(Span scored, size_t bucket, const Arrival& arrival, size_t buckets) {
  if (bucket == 0) return {0, {1}};
  const std::span<const double> edges = DelayEdges().first(buckets);
  const auto edge = [&](size_t k) { return std::chrono::seconds(static_cast<int64_t>(edges[k])); };
  const int times = edge(bucket) > kCoarseFrom ? kCoarseTimes : kFineTimes;
  ByDelay overlaps(buckets);
  for (int i = 0; i < times; ++i) {
    const Time time = scored.start + (scored.end - scored.start) * (2 * i + 1) / (2 * times);
    const double from = arrival.week.Between(time, time + edge(bucket - 1));
    const double to =
        arrival.week.Between(time, std::min<Time>(time + edge(bucket), arrival.as_of));
    for (size_t k = std::max<size_t>(std::ranges::upper_bound(edges, from) - edges.begin(), 1);
         from < to && k < buckets && edges[k - 1] < to; ++k) {
      overlaps[k] +=
          (std::min(to, edges[k]) - std::max(from, edges[k - 1])) / (edges[k] - edges[k - 1]);
    }
  }
  while (!overlaps.empty() && overlaps.back() == 0) overlaps.pop_back();
  // A label at the very edge of what is possible falls between the times tried.
  if (overlaps.empty()) return {bucket, {1}};
  const auto first = std::ranges::find_if(overlaps, [](double overlap) { return overlap > 0; });
  return {static_cast<size_t>(first - overlaps.begin()), ByDelay(first, overlaps.end())};
}

}  // namespace

std::vector<CohortReports> InWorkingTime(std::span<const CohortReports> reports,
                                         std::span<const Cohort> cohorts, const Arrival& arrival,
                                         size_t buckets) {
  std::map<std::pair<size_t, size_t>, Candidates> cells;
  for (const auto& [cohort, cell, mass] : reports) {
    const auto [known, added] = cells.try_emplace({cohort, cell.bucket});
    if (added) known->second = CandidatesOf(cohorts[cohort].scored, cell.bucket, arrival, buckets);
    known->second.reports += mass.weight;
  }
  ByDelay exposure(buckets, 1);  // One event more, so that none is 0.
  for (const Cohort& cohort : cohorts) {
    ElapsedDelays(cohort.scored, arrival, buckets).ForEach([&](size_t k, double elapsed) {
      exposure[k] += elapsed * (cohort.weight[kUnflagged] + cohort.weight[kFlagged]);
    });
  }
  ByDelay shares(buckets, 1);
  for (int round = 0; round < kRounds; ++round) {
    ByDelay next(buckets);
    for (const auto& [key, cell] : cells) {
      for (size_t k = cell.first; const double chance : cell.Posterior(shares)) {
        next[k] += cell.reports * chance / exposure[k];
        ++k;
      }
    }
    shares = std::move(next);
  }

  std::vector<CohortReports> working;
  for (const CohortReports& own : reports) {
    const Candidates& cell = cells.at({own.cohort, own.cell.bucket});
    for (size_t k = cell.first; const double chance : cell.Posterior(shares)) {
      working.push_back({own.cohort, own.cell, own.mass * chance});
      working.back().cell.bucket = static_cast<uint16_t>(k++);
    }
  }
  return working;
}

}  // namespace cutoffd
