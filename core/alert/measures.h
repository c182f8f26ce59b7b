#pragma once

#include <map>
#include <string>

#include "core/alert/quality_view.h"
#include "core/state/fields.h"

// The figures that quality_drop follows, each with how far chance and the day may move it.
namespace cutoffd {

inline constexpr const char* kAuc = "ROC AUC";
inline constexpr const char* kPrecision = "precision";
inline constexpr const char* kRecall = "recall";
inline constexpr const char* kCalibration = "calibration";
inline constexpr const char* kCoverage = "coverage";

struct FigureName {
  std::string figure;
  std::string point;  // Empty if it has none.

  auto operator<=>(const FigureName&) const = default;
  void Fields(FieldVisitor& field) {
    field(1, "figure", figure);
    field(2, "point", point);
  }
};

struct Measure {
  double value = 0;
  double variance = 0;  // By chance.
  // Of a reference: how much the figure truly varies between its days, as a variance, and what that
  // leaves in a figure of its own length.
  double daily_swing = 0;
  double own_swing = 0;

  void Fields(FieldVisitor& field) {
    field(1, "value", value);
    field(2, "variance", variance);
    field(3, "daily_swing", daily_swing);
    field(4, "own_swing", own_swing);
  }
};

using Measures = std::map<FigureName, Measure>;

// Of each class, for the figures of a part of a window.
inline constexpr double kLeastInPart = 2;

// The figures that have an effective count of at least `least_count` behind them.
[[nodiscard]] Measures Measured(const LabeledWindow& labeled, const MonitorSpec& spec,
                                double least_count = kEnoughEvents);

// With how each figure swings: the variance between blocks of days, less that of chance (the method
// of moments for random effects). Empty if the span is too short to tell.
[[nodiscard]] Measures MeasuredWithSwings(const QualityView& view, Span span,
                                          const MonitorSpec& spec);

}  // namespace cutoffd
