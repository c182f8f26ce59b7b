#include "core/forecast/delay_curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/window/delays.h"

namespace cutoffd {

double SumUpTo(const ByDelay& values, double seconds) {
  const std::span<const double> edges = DelayEdges();
  double sum = values[0];
  for (size_t k = 1; k < values.size() && edges[k - 1] < seconds; ++k) {
    sum += values[k] * std::min((seconds - edges[k - 1]) / (edges[k] - edges[k - 1]), 1.0);
  }
  return sum;
}

Reach::Reach(Span scored, Time as_of, size_t buckets) {
  const std::span<const double> edges = DelayEdges().first(buckets);
  const double youngest = Seconds(as_of - scored.end);
  const double oldest = std::max(Seconds(as_of - scored.start), youngest + 1);
  whole_ = std::ranges::upper_bound(edges, youngest) - edges.begin();
  for (size_t k = whole_; k < buckets; ++k) {
    const double lower = edges[std::max<size_t>(k, 1) - 1];
    if (lower >= oldest) break;
    // The integral, over ages, of the share of the bucket that has elapsed.
    const auto integral = [&](double age) {
      if (age <= lower) return 0.0;
      return age < edges[k] ? std::pow(age - lower, 2) / (2 * (edges[k] - lower))
                            : age - (lower + edges[k]) / 2;
    };
    partial_.push_back((integral(oldest) - integral(youngest)) / (oldest - youngest));
  }
}

double Reach::Of(const ByDelay& values) const {
  double sum = 0;
  ForEach([&](size_t bucket, double elapsed) { sum += elapsed * values[bucket]; });
  return sum;
}

double DelayCurve::ByAge(Duration age) const {
  double share = 0;
  for (const Source& source : sources) share += SumUpTo(source.shares, Seconds(age));
  return share;
}

double DelayCurve::Reported(Span scored) const {
  double share = 0;
  for (const Source& s : sources) share += Reach(scored, s.as_of, s.shares.size()).Of(s.shares);
  return std::max(share, 0.0);
}

double DelayCurve::Pending(Span scored) const {
  double share = 0;
  for (const Source& s : sources) {
    share += std::accumulate(s.due.begin(), s.due.end(), 0.0) -
             Reach(scored, s.as_of, s.due.size()).Of(s.due);
  }
  return share;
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
