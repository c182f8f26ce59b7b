#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/stats/cuts.h"
#include "core/stats/limits.h"

// Whether a change of threshold is clearly due, judged on a run of days.
//
// Savings are measured by rolling-origin evaluation: each day is priced at the threshold that the
// days before it recommend. Their error is quasi-binomial: that of independent events, times a
// dispersion learned from the spread between days, so that clusters and swings count.
//
// A verdict takes strong evidence, and then holds for kDaysHeld days while weaker evidence stands.
// That of each earlier day is worked out anew from the same days as then, so this hysteresis needs
// no stored state.
namespace cutoffd {

inline constexpr size_t kDaysHeld = 14;
// To learn the spread from, however short the window.
inline constexpr size_t kLeastDaysRead = 14;
// A saving is held while it is at least this part of the least that is worth a change.
inline constexpr double kHeldPart = 0.5;
// With fewer, the spread between days is anyone's guess.
inline constexpr size_t kLeastDaysToTest = 5;

// What moving the threshold saved on days that had no say in it.
struct LaterSaving {
  double share = 0;  // Of those days' cost at today's threshold.
  size_t days = 0;
  bool holds = false;
};

class BackTest {
 public:
  // `days` are oldest first, with no gaps, and all have the same list of steps. A window is
  // `window` of them. They and `tariff` must outlive this.
  BackTest(std::span<const Evidence> days, size_t window, const Tariff& tariff, size_t tier)
      : days_(days), window_(window), tariff_(&tariff), tier_(tier) {}

  // These two need a tier with costs. `min_share` is the least saving that is worth a change.
  // Only a change in the one direction counts.
  [[nodiscard]] LaterSaving OfRecommended(const Limits& limits, double min_share, bool raise) const;
  // Of a threshold that was chosen without these days' labels.
  [[nodiscard]] LaterSaving OfFixed(std::optional<double> threshold, double min_share) const;

  // The first limit that today's threshold clearly breaks.
  [[nodiscard]] std::optional<Limit> BrokenLimit(const Limits& limits) const;

 private:
  struct Move;

  [[nodiscard]] Move Price(const Evidence& evidence, std::optional<double> threshold) const;
  // On the window that ends `days`, and that recommends `threshold`.
  [[nodiscard]] LaterSaving TryOnLaterDays(std::span<const Evidence> days, const Limits& limits,
                                           std::optional<double> threshold) const;

  std::span<const Evidence> days_;
  size_t window_;
  const Tariff* tariff_;
  size_t tier_;
};

}  // namespace cutoffd
