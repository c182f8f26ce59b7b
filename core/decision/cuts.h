#pragma once

#include <optional>
#include <span>

#include "core/curve/sweep.h"
#include "core/decision/costs.h"

namespace cutoffd {

// Events of one score or bin that the deployed thresholds treated alike.
struct JudgedStep {
  Step step;
  TierSet judged = 0;  // The tiers that existed when the events were taken in.
  TierSet flagged = 0;
};

// A threshold and what it does.
struct Cut {
  std::optional<double> threshold;  // None: flag nothing.
  double tp = 0;
  double fp = 0;
  double tn = 0;
  double fn = 0;
  std::optional<double> cost;  // The total, with the other tiers as deployed.

  [[nodiscard]] std::optional<double> Precision() const { return Ratio(tp, tp + fp); }
  [[nodiscard]] std::optional<double> Recall() const { return Ratio(tp, tp + fn); }
  [[nodiscard]] std::optional<double> Fpr() const { return Ratio(fp, fp + tn); }
};

// The cuts open to one tier, over the events that it judged.
class TierCuts {
 public:
  // `steps` descend by threshold. Both they and `tariff` must outlive this.
  TierCuts(std::span<const JudgedStep> steps, const Tariff& tariff, size_t tier);

  // As the events were really judged, whatever the threshold was then.
  [[nodiscard]] Cut Deployed(double threshold) const;
  // Flags the steps at or above `threshold`.
  [[nodiscard]] Cut At(std::optional<double> threshold) const;
  // The cut of least cost, the highest among equals. With a `ceiling`, no higher cut is considered.
  // Undefined without events or costs.
  [[nodiscard]] std::optional<Cut> Cheapest(std::optional<double> ceiling) const;

 private:
  [[nodiscard]] Cut Tally(std::optional<double> threshold, const auto& flags) const;
  [[nodiscard]] double Cost(const JudgedStep& step, bool flag) const;

  std::span<const JudgedStep> steps_;
  const Tariff* tariff_;
  size_t tier_;
  TierSet bit_;
};

}  // namespace cutoffd
