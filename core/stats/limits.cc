#include "core/stats/limits.h"

#include <algorithm>

namespace cutoffd {
namespace {

// So that 8 of 10 meets a limit of 0.8 however the weights were added.
constexpr double kRounding = 1e-12;

bool IsFloor(Limit limit) { return limit == Limit::kMinRecall || limit == Limit::kMinPrecision; }

}  // namespace

double LimitedFigure(const Cut& cut, Limit limit) {
  if (limit == Limit::kMinRecall) return cut.Recall().value_or(0);
  if (limit == Limit::kMinPrecision) return cut.Precision().value_or(0);
  return limit == Limit::kMaxFpr ? cut.Fpr().value_or(0) : cut.flagged_per_day;
}

double Shortfall(const Limits& limits, const Cut& cut) {
  double shortfall = 0;
  for (const Limit limit : kLimits) {
    const std::optional<double>& bound = limits[limit];
    if (!bound) continue;
    const double figure = LimitedFigure(cut, limit);
    const std::optional<double> reached =
        IsFloor(limit) ? Ratio(figure, *bound) : Ratio(*bound, figure);
    shortfall = std::max(shortfall, 1 - reached.value_or(1));
  }
  return shortfall > kRounding ? shortfall : 0;
}

Limits Missed(const Limits& limits, const Cut& cut) {
  Limits missed;
  for (const Limit limit : kLimits) {
    Limits one;
    one[limit] = limits[limit];
    if (!AreMet(one, cut)) missed[limit] = limits[limit];
  }
  return missed;
}

std::optional<Limit> FirstMissed(const Limits& limits, const Cut& cut) {
  const Limits missed = Missed(limits, cut);
  for (const Limit limit : kLimits) {
    if (missed[limit]) return limit;
  }
  return std::nullopt;
}

std::optional<Miss> FindMiss(const TierCuts& cuts, const Limits& limits) {
  if (limits.Empty()) return std::nullopt;
  Miss miss{cuts.Least([&](const Cut& cut) { return Shortfall(limits, cut); }).value()};
  if (AreMet(limits, miss.nearest)) return std::nullopt;
  for (const Limit limit : kLimits) {
    if (!limits[limit]) continue;
    Limits others = limits;
    others[limit].reset();
    const std::optional<Cut> best = cuts.Least([&](const Cut& cut) {
      const double figure = LimitedFigure(cut, limit);
      return AreMet(others, cut) ? std::optional(IsFloor(limit) ? -figure : figure) : std::nullopt;
    });
    if (best) miss.best[limit] = LimitedFigure(*best, limit);
  }
  return miss;
}

}  // namespace cutoffd
