#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/analysis/evaluation.h"

namespace cutoffd {

// What differs between a window and a file.
struct AdviceWording {
  std::string_view flags;     // The heading for what the limit on flags counts.
  std::string_view held_out;  // The data that a saving was measured on.
};

// The rules side by side, and then in sentences what to make of them.
[[nodiscard]] std::string AdviceText(const PointEvaluation& point, const Limits& limits,
                                     const AdviceWording& wording);

// "none" is to flag nothing.
[[nodiscard]] std::string ThresholdText(std::optional<double> threshold);

}  // namespace cutoffd
