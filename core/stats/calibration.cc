#include "core/stats/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/stats/significance.h"

namespace cutoffd {
namespace {

// The shares of the weight, from the top, at which bands end.
constexpr std::array kTenths = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9};
constexpr std::array kReliabilityShares = {0.001, 0.01, 0.05, 0.1, 0.2, 0.3,
                                           0.4,   0.5,  0.6,  0.7, 0.8, 0.9};

std::optional<double> Claim(const Step& step, Scale scale) {
  if (scale == Scale::kRaw) return std::nullopt;
  return scale == Scale::kLogit ? Sigmoid(step.score) : step.score;
}

Band BandOf(const Step& step, Scale scale) {
  return {step.threshold, step.positive, step.negative, Claim(step, scale)};
}

void Extend(Band& band, const Band& below) {
  band.from = below.from;
  band.positive += below.positive;
  band.negative += below.negative;
  if (band.predicted && below.predicted) {
    *band.predicted += (*below.predicted - *band.predicted) * below.Weight() / band.Weight();
  }
}

// A step is never split: it goes to the band that holds its middle.
std::vector<Band> Bands(const Sweep& sweep, Scale scale, std::span<const double> shares) {
  std::vector<Band> bands;
  double above = 0;
  auto end = shares.begin();
  for (const Step& step : sweep.Steps()) {
    const auto last_end = end;
    while (end != shares.end() && above + step.Weight() / 2 > *end * sweep.Weight()) ++end;
    if (bands.empty() || end != last_end) {
      bands.push_back(BandOf(step, scale));
    } else {
      Extend(bands.back(), BandOf(step, scale));
    }
    above += step.Weight();
  }
  return bands;
}

// Pools adjacent violators.
std::vector<Band> Isotonic(const Sweep& sweep, Scale scale) {
  std::vector<Band> bands;
  for (const Step& step : sweep.Steps()) {
    bands.push_back(BandOf(step, scale));
    while (bands.size() > 1 && bands.back().Observed() >= bands[bands.size() - 2].Observed()) {
      Extend(bands[bands.size() - 2], bands.back());
      bands.pop_back();
    }
  }
  return bands;
}

// The binomial deviance of the band as a z-score, or 0 if its odds are nearly right.
double Surprise(const Band& band) {
  // With many events, even an error too small to matter is significant.
  constexpr double kLeastOddsRatio = 1.5;
  constexpr double kMargin = 1e-12;  // Keeps the logits finite.
  const double predicted = std::clamp(band.predicted.value_or(0), kMargin, 1 - kMargin);
  const double observed = std::clamp(band.Observed(), kMargin, 1 - kMargin);
  if (!band.predicted || std::abs(Logit(observed) - Logit(predicted)) < std::log(kLeastOddsRatio)) {
    return 0;
  }
  return std::abs(BinomialZ(observed, predicted, (band.positive + band.negative).EffectiveCount()));
}

}  // namespace

std::optional<double> Brier(const Sweep& sweep, Scale scale) {
  double sum = 0;
  for (const Step& step : sweep.Steps()) {
    const std::optional<double> p = Claim(step, scale);
    if (!p) return std::nullopt;
    sum += step.positive.weight * (1 - *p) * (1 - *p) + step.negative.weight * *p * *p;
  }
  return Ratio(sum, sweep.Weight());
}

std::optional<double> CalibrationError(const Sweep& sweep, Scale scale) {
  double sum = 0;
  for (const Band& band : Bands(sweep, scale, kTenths)) {
    if (!band.predicted) return std::nullopt;
    sum += band.Weight() * std::abs(band.Observed() - *band.predicted);
  }
  return Ratio(sum, sweep.Weight());
}

std::optional<Band> WholeBand(const Sweep& sweep, Scale scale) {
  const std::vector<Band> bands = Bands(sweep, scale, {});
  return bands.empty() ? std::nullopt : std::optional(bands[0]);
}

Calibration Calibrate(const Sweep& sweep, Scale scale) {
  Calibration calibration{Bands(sweep, scale, kReliabilityShares), Isotonic(sweep, scale)};
  if (sweep.Pairs() > 0) calibration.platt = FitPlatt(Pool(sweep, NaturalCoordinate(sweep, scale)));
  return calibration;
}

std::optional<Band> WorstBand(const std::vector<Band>& reliability) {
  // A z-score that the worst of a dozen bands reaches by chance less than once in a hundred times.
  constexpr double kLeastSurprise = 3.5;
  if (reliability.empty()) return std::nullopt;
  Band whole = reliability[0];
  for (const Band& band : std::span(reliability).subspan(1)) Extend(whole, band);
  const Band worst =
      std::ranges::max(whole, std::ranges::max(reliability, {}, Surprise), {}, Surprise);
  return Surprise(worst) >= kLeastSurprise ? std::optional(worst) : std::nullopt;
}

}  // namespace cutoffd
