#pragma once

#include <optional>
#include <vector>

#include "core/model/bins.h"
#include "core/stats/logistic.h"
#include "core/stats/sweep.h"

// Whether scores can be read as probabilities. Raw scores make no such claim, so for them the
// figures that compare with the claim are undefined.
namespace cutoffd {

// The events from one score up to the next band's.
struct Band {
  double from = 0;
  Mass positive;
  Mass negative;
  std::optional<double> predicted;  // The mean probability that the scores claim.

  [[nodiscard]] double Weight() const { return positive.weight + negative.weight; }
  [[nodiscard]] double Observed() const { return positive.weight / Weight(); }
};

// The mean squared error of the probabilities.
[[nodiscard]] std::optional<double> Brier(const Sweep& sweep, Scale scale);

// The mean absolute gap between predicted and observed, over ten bands of equal weight.
[[nodiscard]] std::optional<double> CalibrationError(const Sweep& sweep, Scale scale);

// All the events as one band, if there are any.
[[nodiscard]] std::optional<Band> WholeBand(const Sweep& sweep, Scale scale);

// All bands descend.
struct Calibration {
  // Tenths by weight, with the top one, where thresholds lie, cut at 95%, 99% and 99.9%.
  std::vector<Band> reliability;
  // The closest fit that never falls as the score rises: each band's observed share.
  std::vector<Band> isotonic;
  // On the logit of probabilities, and on other scores as they are. Needs both classes.
  std::optional<Platt> platt;
};

[[nodiscard]] Calibration Calibrate(const Sweep& sweep, Scale scale);

// Of the bands, and of all of them together, the one most clearly off, if any has odds that are
// wrong by half or more, beyond what chance explains.
[[nodiscard]] std::optional<Band> WorstBand(const std::vector<Band>& reliability);

}  // namespace cutoffd
