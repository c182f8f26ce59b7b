#include "core/stats/fitted_threshold.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/stats/logistic.h"

namespace cutoffd {
namespace {

// In log-odds, at that many positives. It narrows with the fifth root of their number, the rate
// that balances a kernel estimate's bias and variance.
constexpr double kBandwidth = 2.6;
constexpr double kPositivesAtBandwidth = 50;
constexpr double kBandwidthExponent = 0.2;
// An estimate that the data contradict may have smoothed over a bend, so a narrower kernel is
// tried.
constexpr int kAttempts = 2;
constexpr double kNarrowing = 3;
// In bandwidths. The kernel is under a thousandth beyond it.
constexpr double kKernelRadius = 4;
// Lets all groups speak where none is near.
constexpr double kKernelFloor = 1e-9;
// Fewer steps fit every coordinate equally well.
constexpr size_t kLeastStepsToCompare = 3;
// The local slope and curvature start from those of the global line, this firmly.
constexpr Coefficients kPriorPrecision = {1e-6, 1, 100};
// Newton's steps to the break-even point are bounded, since a flat fit would send them far off.
constexpr double kLeastSlope = 0.1;
constexpr double kLongestMove = 2;
constexpr int kRounds = 3;
// The z-score by which the cheapest cut must beat the estimate. It is the best of many cuts, so it
// always looks somewhat better.
constexpr double kContradiction = 2.8;

// Raw scores may be any rising function of the log-odds. These undo the usual ones.
std::vector<Coordinate> RawCoordinates(const Sweep& sweep) {
  const std::span<const Step> steps = sweep.Steps();
  // Halves, so that differences cannot overflow. The ends lie one gap beyond the data.
  const auto half = [&](size_t i) { return steps[i].score / 2; };
  const size_t last = steps.size() - 1;
  Coordinate within_range;
  Coordinate rank;
  double above = 0;
  for (size_t i = 0; i <= last; ++i) {
    within_range.push_back(
        std::log((half(i) - half(last)) / 2 + (half(last - 1) - half(last)) / 2) -
        std::log((half(0) - half(i)) / 2 + (half(0) - half(1)) / 2));
    rank.push_back(-Logit((above + steps[i].Weight() / 2) / sweep.Weight()));
    above += steps[i].Weight();
  }
  std::vector<Coordinate> candidates{NaturalCoordinate(sweep, Scale::kRaw), within_range, rank};
  std::erase_if(candidates,
                [](const Coordinate& x) { return !std::isfinite(x.front() + x.back()); });
  return candidates;
}

Coordinate StraightestCoordinate(const Sweep& sweep, Scale scale) {
  if (scale != Scale::kRaw || sweep.Steps().size() < kLeastStepsToCompare)
    return NaturalCoordinate(sweep, scale);
  std::vector<Coordinate> candidates = RawCoordinates(sweep);
  std::vector<double> fits;
  for (const Coordinate& x : candidates) fits.push_back(ParabolaFit(Pool(sweep, x)));
  if (fits.empty()) return NaturalCoordinate(sweep, scale);
  return std::move(candidates[std::ranges::max_element(fits) - fits.begin()]);
}

// How many steps have fitted log-odds that reach `log_odds`.
size_t StepsFrom(const Coordinate& x, const Platt& platt, double log_odds) {
  return std::ranges::partition_point(x, [&](double v) { return platt.LogOdds(v) >= log_odds; }) -
         x.begin();
}

std::optional<double> ThresholdOf(const Sweep& sweep, size_t steps) {
  return steps == 0 ? std::nullopt : std::optional(sweep.Steps()[steps - 1].threshold);
}

double Kernel(double distance, double bandwidth) {
  return std::exp(-std::pow(distance / bandwidth, 2) / 2);
}

// The mean gain of flagging a positive, and harm of flagging a negative, around `centre`.
std::pair<double, double> StakesNear(std::span<const Group> groups, const Stakes& stakes,
                                     double centre, double bandwidth) {
  Mass positives;
  Mass negatives;
  for (const Group& group : groups) {
    const double k = Kernel(group.x - centre, bandwidth) + kKernelFloor;
    positives += {.weight = k * group.positive.weight, .amount = k * group.positive.amount};
    negatives += {.weight = k * group.negative.weight, .amount = k * group.negative.amount};
  }
  return {stakes.gain.Of(positives) / positives.weight,
          stakes.harm.Of(negatives) / negatives.weight};
}

// Moves `centre` to where the local fit breaks even. `unit` is the weight of one effective event.
std::optional<double> LocalCrossing(std::span<const Group> groups, const Stakes& stakes,
                                    double centre, double bandwidth, double unit) {
  for (int round = 0; round < kRounds; ++round) {
    const auto [mean_gain, mean_harm] = StakesNear(groups, stakes, centre, bandwidth / 2);
    if (mean_gain <= 0 || mean_harm <= 0) return std::nullopt;
    std::vector<Sample> samples;
    for (const Group& group : groups) {
      if (std::abs(group.x - centre) > kKernelRadius * bandwidth) continue;
      // Events count by what is at stake on them, since amounts may rise with the score. A fraud
      // that is not worth flagging counts against.
      const double gain = stakes.gain.Of(group.positive);
      const double harm = stakes.harm.Of(group.negative);
      const double k = Kernel(group.x - centre, bandwidth) / unit;
      samples.push_back({group.x - centre,
                         k * (std::max(gain, 0.0) - std::min(harm, 0.0)) / mean_gain,
                         k * (std::max(harm, 0.0) - std::min(gain, 0.0)) / mean_harm});
    }
    const Coefficients fit = FitLogistic(samples, {centre, 1, 0}, kPriorPrecision).coefficients;
    const double move = (std::log(mean_harm / mean_gain) - fit[0]) / std::max(fit[1], kLeastSlope);
    centre += std::clamp(move, -kLongestMove, kLongestMove);
  }
  return centre;
}

// How many steps the cut of most gain less harm flags.
size_t BestSteps(const Sweep& sweep, const Stakes& stakes) {
  size_t best = 0;
  double gain = 0;  // Both since the best so far.
  double harm = 0;
  for (size_t i = 0; i < sweep.Steps().size(); ++i) {
    gain += stakes.gain.Of(sweep.Steps()[i].positive);
    harm += stakes.harm.Of(sweep.Steps()[i].negative);
    if (gain <= harm) continue;
    best = i + 1;
    gain = harm = 0;
  }
  return best;
}

// Whether the events between two cuts show that one is really the cheaper.
bool Differ(const Sweep& sweep, const Stakes& stakes, size_t steps, size_t other_steps) {
  Mass positives;
  Mass negatives;
  for (size_t i = std::min(steps, other_steps); i < std::max(steps, other_steps); ++i) {
    positives += sweep.Steps()[i].positive;
    negatives += sweep.Steps()[i].negative;
  }
  const auto each = [](const Price& price, const Mass& band, const Mass& all) {
    const Mass& typical = band.weight > 0 ? band : all;
    return std::abs(price.Of(typical)) / typical.EffectiveCount() *
           (price.per_amount != 0 ? kAmountSpread : 1);
  };
  // If the two were equally good, the gain and the harm between them would be equal but for chance.
  const double gain = stakes.gain.Of(positives);
  const double harm = stakes.harm.Of(negatives);
  const double variance = (std::abs(gain) + std::abs(harm)) / 2 *
                          (each(stakes.gain, positives, sweep.Positives()) +
                           each(stakes.harm, negatives, sweep.Negatives()));
  return std::pow(gain - harm, 2) > kContradiction * kContradiction * variance;
}

}  // namespace

std::optional<Cut> CalibratedCut(const TierCuts& cuts, const Sweep& sweep) {
  const std::optional<double> break_even = cuts.GetTariff().BreakEven(cuts.Tier());
  if (!break_even) return std::nullopt;
  const Coordinate x = NaturalCoordinate(sweep, cuts.GetEvidence().scale);
  const Platt platt = FitPlatt(Pool(sweep, x));
  if (!(platt.slope > 0)) return std::nullopt;
  return cuts.At(ThresholdOf(sweep, StepsFrom(x, platt, Logit(*break_even))));
}

std::optional<double> EstimateThreshold(const Sweep& sweep, Scale scale, const Stakes& stakes) {
  const size_t cheapest = BestSteps(sweep, stakes);
  const Coordinate x = StraightestCoordinate(sweep, scale);
  std::vector<Group> groups = Pool(sweep, x);
  const Platt platt = FitPlatt(groups);
  if (!(platt.slope > 0)) return ThresholdOf(sweep, cheapest);
  // From here on, places are in the global fit's log-odds, whatever the scale of the scores.
  for (Group& group : groups) group.x = platt.LogOdds(group.x);

  const double start = platt.LogOdds(x[std::max<size_t>(cheapest, 1) - 1]);
  const Mass& positives = sweep.Positives();
  double bandwidth =
      kBandwidth * std::pow(kPositivesAtBandwidth / positives.EffectiveCount(), kBandwidthExponent);
  for (int attempt = 0; attempt < kAttempts; ++attempt, bandwidth /= kNarrowing) {
    const auto crossing = LocalCrossing(groups, stakes, start, bandwidth, positives.Unit());
    if (!crossing) break;
    const size_t estimate = StepsFrom(x, platt, *crossing);
    if (!Differ(sweep, stakes, cheapest, estimate)) return ThresholdOf(sweep, estimate);
  }
  return ThresholdOf(sweep, cheapest);
}

}  // namespace cutoffd
