#include "core/forecast/tail.h"

#include <algorithm>
#include <cmath>

#include "core/series/delays.h"

namespace cutoffd {
namespace {

// From one doubling of age to the next, the log of the ratio of their reports falls by about this
// for exponential, Weibull and log-normal delays alike, and by more once they are thinning out.
constexpr double kBend = 0.5;
constexpr double kBendPerFall = 0.4;
// An even flow of reports doubles with each doubling of age. A much steeper rise will not last.
constexpr double kSteepestRise = 2.5;
// Added to the reports of two age ranges, so that their ratio is finite if one has none.
constexpr double kPseudoReports = 0.25;

// Relative errors of a tail: for each doubling of age that it is extrapolated over, of a configured
// curve, and at most.
constexpr double kErrorPerDoubling = 0.3;
constexpr double kPriorError = 0.15;
constexpr double kLargestError = 1.5;
// A configured curve counts as this many reports, so that its error stays near a half without any.
constexpr double kPriorReports = 4;

// A source is clearly faster than the configured curve if it has more reports than this, they thin
// out this many times as steeply, and the latest doubling of age has this many times less of them.
constexpr double kReportsToTellFaster = 5;
constexpr double kFasterThinning = 3;
constexpr double kFasterShortfall = 2;

// The latest reports get half the say in the tail's level once they are two standard errors from
// what all reports give. This is that z-score, squared.
constexpr double kSquaredZForHalfSay = 4;
constexpr double kLeastCount = 1e-9;  // For a divisor.

// The reports between two ages.
struct AgeRange {
  double share = 0;
  double count = 0;
};

AgeRange Between(const PartialCurve& curve, double from, double to) {
  ByDelay counts(curve.seen);
  for (size_t k = 0; k < curve.seen; ++k) counts[k] = std::abs(curve.shares[k]) * curve.exposure[k];
  return {SumUpTo(curve.shares, to) - SumUpTo(curve.shares, from),
          SumUpTo(counts, to) - SumUpTo(counts, from)};
}

// Continues the reports of the last two doublings of age, as a parabola in the logarithms of
// reports and age. Gives the relative error of what it adds up to the final age.
double Extrapolate(PartialCurve& curve, const AgeRange& earlier, const AgeRange& later,
                   double final_age) {
  const std::span<const double> edges = DelayEdges();
  const double age = edges[curve.seen - 1];
  if (later.share == 0) return 0;
  const double one_report = 1 / curve.exposure[curve.seen - 1];
  const double slope =
      std::log(std::min((std::abs(later.share) + one_report * kPseudoReports) /
                            (std::abs(earlier.share) + one_report * kPseudoReports),
                        kSteepestRise));
  const double bend = kBend + kBendPerFall * std::max(-slope, 0.0);
  double mass = 0;
  double moment = 0;
  for (size_t k = curve.seen; k < curve.shares.size(); ++k) {
    const double width = std::log2(edges[k] / edges[k - 1]);
    const double doublings =
        std::log2(edges[k] / age) - width / 2 + 0.5;  // From the middle of `later`.
    const double relative =
        width * std::exp(slope * doublings - bend * doublings * (doublings + 1) / 2);
    curve.shares[k] = later.share * relative;
    if (edges[k - 1] >= final_age) continue;
    mass += relative;
    moment += relative * doublings;
  }
  const double mean_doublings = mass > 0 ? moment / mass : 0;
  // The error of the shape, and that of chance in each of the two counts.
  return std::sqrt(std::pow(kErrorPerDoubling * mean_doublings, 2) +
                   std::pow(1 + mean_doublings, 2) / (later.count + 1) +
                   mean_doublings * mean_doublings / (earlier.count + 1));
}

}  // namespace

ByDelay PriorShares(const MonitorSpec& spec, size_t buckets) {
  if (spec.delay_curve.empty()) return {};
  const auto reported_by = [&](double age) {
    double from = 0;
    double share = 0;
    double slope = 0;
    for (const auto& [point_age, point_share] : spec.delay_curve) {
      slope = (point_share - share) / (Seconds(point_age) - from);
      if (age <= Seconds(point_age)) return share + slope * (age - from);
      std::tie(from, share) = std::pair(Seconds(point_age), point_share);
    }
    return share < 1 ? 1 - (1 - share) * std::exp(-slope * (age - from) / (1 - share)) : 1;
  };
  ByDelay shares(buckets);
  for (size_t k = 1; k < buckets; ++k)
    shares[k] = reported_by(DelayEdges()[k]) - reported_by(DelayEdges()[k - 1]);
  return shares;
}

double AddTail(PartialCurve& curve, const ByDelay& prior, const MonitorSpec& spec) {
  const double age = DelayEdges()[curve.seen - 1];
  const AgeRange earlier = Between(curve, age / 4, age / 2);
  const AgeRange later = Between(curve, age / 2, age);
  const auto prior_by = [&](double seconds) { return prior.empty() ? 0 : SumUpTo(prior, seconds); };
  const double prior_later = prior_by(age) - prior_by(age / 2);
  const AgeRange all = Between(curve, 0, age);

  // Reviews come within hours, and a curve for chargebacks says nothing of them.
  const bool faster =
      all.count > kReportsToTellFaster && prior_later > 0 &&
      std::abs(later.share) * (prior_by(age / 2) - prior_by(age / 4)) <
          std::abs(earlier.share) * prior_later / kFasterThinning &&
      std::abs(later.share / all.share) < prior_later / prior_by(age) / kFasterShortfall;
  if (prior_by(age) <= 0 || faster) {
    return std::min(Extrapolate(curve, earlier, later, Seconds(spec.FinalAge())), kLargestError);
  }
  // All the reports tell its level, unless the later ones clearly tell another.
  double level = all.share / prior_by(age);
  if (prior_later > 0 && level > 0) {
    const double gap = std::pow(later.share / prior_later / level - 1, 2);
    level = std::lerp(level, later.share / prior_later,
                      gap / (gap + kSquaredZForHalfSay /
                                       (all.count * prior_later / prior_by(age) + kLeastCount)));
  }
  for (size_t k = curve.seen; k < prior.size(); ++k) curve.shares[k] = level * prior[k];
  // Before its first point, the curve's shape is a guess.
  const double guessed = std::max(std::log(Seconds(spec.delay_curve[0].first) / age), 0.0);
  return std::min(std::sqrt(std::pow(kPriorError + kErrorPerDoubling * guessed, 2) +
                            1 / (later.count + kPriorReports)),
                  kLargestError);
}

}  // namespace cutoffd
