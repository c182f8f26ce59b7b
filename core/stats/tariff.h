#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/bins.h"
#include "core/model/costs.h"
#include "core/stats/sweep.h"

namespace cutoffd {

// The mean square of amounts over their squared mean, as for a log-normal of deviation 1.05. Only
// sums of amounts are kept, so tests of per-amount costs assume it.
inline constexpr double kAmountSpread = 3;

// What a tier's action saves on a positive, and adds on a negative, against the tier below.
struct Stakes {
  Price gain;
  Price harm;
};

// The price of each action. An event gets the action of the highest tier that flags it.
class Tariff {
 public:
  // Mildest first. A tier without costs is priced as the one below it.
  explicit Tariff(const std::vector<std::optional<Costs>>& tiers);

  // Whether the tier has costs of its own, by which its threshold can be chosen.
  [[nodiscard]] bool Prices(size_t tier) const { return actions_[tier + 1].stated; }
  [[nodiscard]] double Cost(const Step& events, TierSet flagged) const {
    const Action& action = actions_[std::bit_width(flagged)];
    return action.positive.Of(events.positive) + action.negative.Of(events.negative);
  }

  [[nodiscard]] Stakes StakesOf(size_t tier) const;
  // The probability at which the stakes break even. Undefined for per-amount costs, and where one
  // action is always cheaper.
  [[nodiscard]] std::optional<double> BreakEven(size_t tier) const;
  // That probability as a calibrated score. Undefined for raw scores.
  [[nodiscard]] std::optional<double> AnalyticThreshold(size_t tier, Scale scale) const;

 private:
  struct Action {
    Price positive;
    Price negative;
    bool stated = false;
  };

  std::vector<Action> actions_;  // Doing nothing, then each tier.
};

}  // namespace cutoffd
