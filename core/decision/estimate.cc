#include "core/decision/estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/curve/logistic.h"

namespace cutoffd {
namespace {

// In log-odds, at 50 positives. It narrows with the fifth root of their number.
constexpr double kBandwidth = 2.6;
// The local slope and curvature start from those of the global line, this firmly.
constexpr Coefficients kPriorPrecision = {1e-6, 1, 100};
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
  if (scale != Scale::kRaw || sweep.Steps().size() < 3) return NaturalCoordinate(sweep, scale);
  std::vector<Coordinate> candidates = RawCoordinates(sweep);
  std::vector<double> fits;
  for (const Coordinate& x : candidates) fits.push_back(ParabolaFit(Pool(sweep, x)));
  if (fits.empty()) return NaturalCoordinate(sweep, scale);
  return std::move(candidates[std::ranges::max_element(fits) - fits.begin()]);
}

// That of the lowest step whose fitted log-odds reach `log_odds`.
std::optional<double> ThresholdAt(const Sweep& sweep, const Coordinate& x, const Platt& platt,
                                  double log_odds) {
  const auto end =
      std::ranges::partition_point(x, [&](double v) { return platt.LogOdds(v) >= log_odds; });
  if (end == x.begin()) return std::nullopt;
  return sweep.Steps()[end - x.begin() - 1].threshold;
}

double Kernel(double distance, double bandwidth) {
  return std::exp(-std::pow(distance / bandwidth, 2) / 2);
}

// The log-odds at which flagging pays, by the mean costs around `centre`.
std::optional<double> BreakEvenNear(std::span<const Group> groups, const TierCuts& cuts,
                                    double centre, double bandwidth) {
  Mass positives;
  Mass negatives;
  for (const Group& group : groups) {
    // The floor lets all groups speak where none is near.
    const double k = Kernel(group.x - centre, bandwidth) + 1e-9;
    positives += {.weight = k * group.positive.weight, .amount = k * group.positive.amount};
    negatives += {.weight = k * group.negative.weight, .amount = k * group.negative.amount};
  }
  const double gain = cuts.GetTariff().Gain(cuts.Tier()).Of(positives) / positives.weight;
  const double harm = cuts.GetTariff().Harm(cuts.Tier()).Of(negatives) / negatives.weight;
  return gain > 0 && harm > 0 ? std::optional(std::log(harm / gain)) : std::nullopt;
}

// Moves `centre` to where the local fit breaks even. `unit` is the weight of one effective event.
std::optional<double> LocalCrossing(std::span<const Group> groups, const TierCuts& cuts,
                                    double centre, double bandwidth, double unit) {
  for (int round = 0; round < kRounds; ++round) {
    const std::optional<double> target = BreakEvenNear(groups, cuts, centre, bandwidth / 2);
    if (!target) return std::nullopt;
    std::vector<Sample> samples;
    for (const Group& group : groups) {
      if (std::abs(group.x - centre) > 4 * bandwidth) continue;
      const double k = Kernel(group.x - centre, bandwidth) / unit;
      samples.push_back({group.x - centre, k * group.positive.weight, k * group.negative.weight});
    }
    const Coefficients fit = FitLogistic(samples, {centre, 1, 0}, kPriorPrecision).coefficients;
    centre -=
        std::clamp((fit[0] - *target) / std::max(fit[1], kLeastSlope), -kLongestMove, kLongestMove);
  }
  return centre;
}

// Whether the events between the two thresholds show that `cheapest` is really the cheaper.
bool Contradicts(const TierCuts& cuts, const Sweep& sweep, std::optional<double> cheapest,
                 std::optional<double> estimate) {
  constexpr double kNothing = std::numeric_limits<double>::infinity();
  const auto [low, high] = std::minmax({cheapest.value_or(kNothing), estimate.value_or(kNothing)});
  Mass positives;
  Mass negatives;
  for (const Step& step : sweep.Steps()) {
    if (step.threshold < low || step.threshold >= high) continue;
    positives += step.positive;
    negatives += step.negative;
  }
  const double gain = cuts.GetTariff().Gain(cuts.Tier()).Of(positives);
  const double harm = cuts.GetTariff().Harm(cuts.Tier()).Of(negatives);
  // If the two were equally good, the band's gain and harm would be equal but for chance.
  const Mass& typical = positives.weight > 0 ? positives : sweep.Positives();
  const double gain_each =
      cuts.GetTariff().Gain(cuts.Tier()).Of(typical) / std::max(typical.EffectiveCount(), 1.0);
  const double harm_each = Ratio(harm, negatives.EffectiveCount()).value_or(0);
  const double variance = (gain + harm) / 2 * (gain_each + harm_each);
  return std::pow(gain - harm, 2) > kContradiction * kContradiction * variance;
}

}  // namespace

std::optional<Cut> CalibratedCut(const TierCuts& cuts, const Sweep& sweep) {
  const std::optional<double> break_even = cuts.GetTariff().BreakEven(cuts.Tier());
  if (!break_even) return std::nullopt;
  const Coordinate x = NaturalCoordinate(sweep, cuts.GetEvidence().scale);
  const Platt platt = FitPlatt(Pool(sweep, x));
  if (!(platt.slope > 0)) return std::nullopt;
  return cuts.At(ThresholdAt(sweep, x, platt, Logit(*break_even)));
}

std::optional<double> EstimateThreshold(const TierCuts& cuts, const Sweep& sweep,
                                        std::optional<double> cheapest) {
  const Coordinate x = StraightestCoordinate(sweep, cuts.GetEvidence().scale);
  std::vector<Group> groups = Pool(sweep, x);
  const Platt platt = FitPlatt(groups);
  if (!(platt.slope > 0)) return cheapest;
  // From here on, places are in the global fit's log-odds, whatever the scale of the scores.
  for (Group& group : groups) group.x = platt.LogOdds(group.x);

  const auto flagged = std::ranges::count_if(
      sweep.Steps(), [&](const Step& step) { return cheapest && step.threshold >= *cheapest; });
  const double start = platt.LogOdds(x[std::max<ptrdiff_t>(flagged - 1, 0)]);
  const Mass& positives = sweep.Positives();
  double bandwidth = kBandwidth * std::pow(50 / positives.EffectiveCount(), 0.2);
  for (int attempt = 0; attempt < 2; ++attempt, bandwidth /= 3) {
    const auto crossing =
        LocalCrossing(groups, cuts, start, bandwidth, positives.square / positives.weight);
    if (!crossing) break;
    const std::optional<double> estimate = ThresholdAt(sweep, x, platt, *crossing);
    if (!Contradicts(cuts, sweep, cheapest, estimate)) return estimate;
  }
  return cheapest;
}

}  // namespace cutoffd
