#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/analysis/rows.h"

namespace cutoffd {

// What differs between a window and a file.
struct AdviceWording {
  std::string_view flags;  // The heading for what the limit on flags counts.
  // The data that a saving was measured on. Empty where the advice has given the verdict already.
  std::string_view held_out;
};

// The headline of one point.
[[nodiscard]] std::string AdviceLine(std::string_view point, const PointAdvice& advice);

// The rules side by side, and then in sentences what to make of them.
[[nodiscard]] std::string AdviceText(const PointEvaluation& point, const Limits& limits,
                                     const AdviceWording& wording);

// "none" is to flag nothing.
[[nodiscard]] std::string ThresholdText(std::optional<double> threshold);

}  // namespace cutoffd
