#include "core/forecast/delay_curve.h"

#include <algorithm>
#include <cmath>

#include "core/series/delays.h"

namespace cutoffd {

namespace {

// A smaller share that is still to come is what rounding left of two equal sums.
constexpr double kRoundingError = 1e-9;

// These two are integrals, over ages, of the share of a bucket's reports that have come.

// The reports are spread evenly over the widest part of the bucket that has their mean place.
double ElapsedUpTo(double age, double lower, double upper, double place) {
  const double from = std::lerp(lower, upper, std::max(2 * place - 1, 0.0));
  const double to = std::lerp(lower, upper, std::min(2 * place, 1.0));
  if (age <= from) return 0;
  return age < to ? std::pow(age - from, 2) / (2 * (to - from)) : age - (from + to) / 2;
}

// An event of this age at the last load can only have reports of that delay, or whole periods less.
double LoadedUpTo(double age, double lower, double upper, double period) {
  const auto beyond = [&](double edge) {
    const double loads = std::floor((age - edge) / period);
    return age > edge ? (loads + 1) * (age - edge - period * loads / 2) : 0;
  };
  return period * (beyond(lower) - beyond(upper)) / (upper - lower);
}

}  // namespace

double SumUpTo(const ByDelay& values, double seconds) {
  const std::span<const double> edges = DelayEdges();
  double sum = values[0];
  for (size_t k = 1; k < values.size() && edges[k - 1] < seconds; ++k) {
    sum += values[k] * std::min((seconds - edges[k - 1]) / (edges[k] - edges[k - 1]), 1.0);
  }
  return sum;
}

ElapsedDelays::ElapsedDelays(Span scored, const Arrival& arrival, size_t buckets) {
  const std::span<const double> edges = DelayEdges().first(buckets);
  const double period = Seconds(arrival.period);
  const auto age_of = [&](Time time) { return arrival.week.Between(time, arrival.as_of); };
  // Loads give every delay alike to events that span a whole number of their periods.
  const bool evenly = period == 0 || (scored.end > scored.start && age_of(scored.end) >= 0 &&
                                      (scored.end - scored.start) % arrival.period == Duration());
  whole_ = evenly ? std::ranges::upper_bound(edges, age_of(scored.end)) - edges.begin()
                  : (std::max(age_of(scored.start), age_of(scored.end) + 1) >= 0 ? 1 : 0);
  // Ages are spread evenly only while the source stays open, or stays closed.
  Span part{scored.start, scored.start};
  do {
    part = {part.end, arrival.week.NextChange(part.end, scored.end)};
    const double share =
        Ratio(Seconds(part.end - part.start), Seconds(scored.end - scored.start)).value_or(1);
    const double youngest = age_of(part.end);
    const double oldest = std::max(age_of(part.start), youngest + 1);
    for (size_t k = whole_; k < buckets; ++k) {
      const double lower = edges[std::max<size_t>(k, 1) - 1];
      if (lower >= oldest) break;
      const auto integral = [&](double age) {
        return period > 0 ? LoadedUpTo(age, lower, edges[k], period)
                          : ElapsedUpTo(age, lower, edges[k], arrival.places[k]);
      };
      if (k - whole_ == partial_.size()) partial_.push_back(0);
      partial_[k - whole_] += share * (integral(oldest) - integral(youngest)) / (oldest - youngest);
    }
  } while (part.end < scored.end);
}

double ElapsedDelays::Sum(const ByDelay& values) const {
  double sum = 0;
  ForEach([&](size_t bucket, double elapsed) { sum += elapsed * values[bucket]; });
  return sum;
}

double DelayCurve::ByAge(Duration age) const {
  double share = 0;
  for (const SourceCurve& source : sources) {
    const WorkingWeek& week = source.arrival.week;
    // A prime number of times in the week, which so fall at all hours of the day.
    constexpr int kTimesTried = 53;
    const int times = week.EverCloses() ? kTimesTried : 1;
    for (int i = 0; i < times; ++i) {
      const Time scored(kWeek * i / times);
      share += SumUpTo(source.shares, week.Between(scored, scored + age)) / times;
    }
  }
  return share;
}

double DelayCurve::Reported(Span scored) const {
  double share = 0;
  for (const SourceCurve& s : sources)
    share += ElapsedDelays(scored, s.arrival, s.shares.size()).Sum(s.shares);
  return std::max(share, 0.0);
}

double DelayCurve::Pending(Span scored) const {
  double share = 0;
  for (const SourceCurve& s : sources) {
    // The source as it will be, whole loads or weeks from now, when all these events are well past
    // the final age.
    Arrival final = s.arrival;
    const Duration step = final.period > Duration() ? final.period : kWeek;
    final.as_of +=
        step * (std::max(scored.end + 2 * final_age + kWeek - final.as_of, Duration()) / step + 1);
    share += ElapsedDelays(scored, final, s.due.size()).Sum(s.due) -
             ElapsedDelays(scored, s.arrival, s.due.size()).Sum(s.due);
  }
  return std::abs(share) > kRoundingError ? share : 0;
}

double DelayCurve::PendingError(double pending) const {
  // Delays are never quite the same from one week to the next.
  constexpr double kLeastRelativeError = 0.03;
  pending = std::abs(pending);
  const double of_assumed = assumed_error * (pending < assumed ? pending / assumed : 1);
  return std::sqrt(variance * pending + std::pow(pending > 0 ? of_assumed : 0, 2) +
                   std::pow(kLeastRelativeError * pending, 2));
}

}  // namespace cutoffd
