#pragma once

#include <array>
#include <chrono>
#include <optional>

#include "core/base/time.h"

namespace cutoffd {

// The widths that a time slice can have. Each divides the next, so slices nest.
inline constexpr std::array<Duration, 8> kSliceWidths = {
    std::chrono::seconds(1),  std::chrono::seconds(10),
    std::chrono::minutes(1),  std::chrono::minutes(5),
    std::chrono::minutes(15), std::chrono::hours(1),
    std::chrono::hours(3),    kDay};

inline constexpr Duration kShortestWindow = 7 * kSliceWidths.front();

// Where a sliding window lies for any clock. Lengths are whole seconds.
struct Window {
  Duration length{};
  Duration stride{};  // How far it moves at a time: a slice width that divides the length.
  std::optional<Duration> lag;  // How long ago it ends; none if it ends now.

  // Traffic counts are small, so these windows slide finely.
  [[nodiscard]] static Window Traffic(Duration length);
  [[nodiscard]] static Window Observed(Duration length);
  // Slides more coarsely the longer the maturity, since its slices must stay that fine until then.
  [[nodiscard]] static Window Mature(Duration length, Duration maturity);

  [[nodiscard]] Span At(Time clock) const;
};

}  // namespace cutoffd
