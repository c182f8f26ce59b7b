#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/spec.h"
#include "core/stats/calibration.h"
#include "core/stats/intervals.h"
#include "core/stats/rules.h"
#include "core/stats/validation.h"

namespace cutoffd {

inline constexpr double kPartialAucFpr = 0.1;

struct PointEvaluation {
  Cut deployed;  // It has no threshold if that differs between events.
  CutIntervals intervals;
  Advice advice;
  std::optional<HeldOut> held_out;
  std::optional<ThresholdRange> recommended_interval;  // Only on the `estimated` basis.
  // That the recommendation is for, where the events are of other versions too.
  std::optional<std::string> version;
};

// The quality figures of one set of events.
struct Evaluation {
  Mass positives;
  Mass negatives;
  std::optional<double> roc_auc;
  std::optional<Interval> roc_auc_interval;
  std::optional<double> roc_auc_standard_error;
  std::optional<double> roc_auc_error_bound;
  std::optional<double> partial_auc;
  std::optional<double> average_precision;
  std::optional<double> brier;
  std::optional<double> calibration_error;
  std::optional<Calibration> calibration;
  std::vector<PointEvaluation> points;  // In the order of the spec.

  [[nodiscard]] std::optional<double> Prevalence() const {
    return Ratio(positives.weight, positives.weight + negatives.weight);
  }
};

struct EvaluationOptions {
  bool advice = true;
  bool savings = true;             // A monitor measures its own, on later days.
  bool in_full = false;            // With the calibration tables, and all else that takes long.
  const Evidence* test = nullptr;  // Where savings are measured. Without it, they are cross-fitted.
};

[[nodiscard]] Evaluation Evaluate(const Evidence& evidence, std::span<const PointSpec> points,
                                  const EvaluationOptions& options = {});

[[nodiscard]] Tariff TariffOf(std::span<const PointSpec> points);

// The cut at each step with a known outcome or, if there are any, at these descending thresholds.
// It covers all events, and its costs are those of moving the one tier.
[[nodiscard]] std::vector<Cut> Curve(Evidence evidence, std::span<const PointSpec> points,
                                     size_t tier, std::span<const double> thresholds = {});

}  // namespace cutoffd
