#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/model/event.h"
#include "core/model/spec.h"
#include "daemon/decode/field_value.h"

// What `run`, `replay` and `evaluate` take for a usable score, weight, amount and label. Each
// function gives none for a value that is not one. Where the commands differ, that is a parameter.
namespace cutoffd {

struct ScoreRange {
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;
};

[[nodiscard]] inline std::optional<double> NumberBetween(const FieldValue& value, double lowest,
                                                         double highest) {
  const double number = value.AsNumber().value_or(NAN);
  if (std::isnan(number) || number < lowest || number > highest) return std::nullopt;
  return number;
}

[[nodiscard]] inline std::optional<double> ValidScore(const FieldValue& value, ScoreRange range) {
  const std::optional<double> score = NumberBetween(value, range.lowest, range.highest);
  if (!score) return std::nullopt;
  return *score + 0.0;  // Makes -0 into 0.
}

// A missing weight is 1.
[[nodiscard]] inline std::optional<double> ValidWeight(const FieldValue& value, double largest) {
  if (value.IsMissing()) return 1.0;
  return NumberBetween(value, 0, largest);
}

// An event without one is still used, with an amount of 0.
[[nodiscard]] inline std::optional<double> ValidAmount(const FieldValue& value) {
  return NumberBetween(value, 0, kMaxAmount);
}

// Whether the label is positive. None if the source lists it in neither class.
[[nodiscard]] std::optional<bool> ValidLabel(const FieldValue& value, const SourceSpec& source);

// `listed` must already be Comparable.
[[nodiscard]] bool IsAmong(const FieldValue& value, std::span<const std::string> listed);

}  // namespace cutoffd
