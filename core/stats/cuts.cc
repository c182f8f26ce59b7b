#include "core/stats/cuts.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cutoffd {
namespace {

// Costs such as 0.1 and 0.3 do not add exactly. Losses that differ by this share of their size tie.
constexpr double kRounding = 1e-12;

}  // namespace

Sweep Evidence::ToSweep() const {
  Sweep sweep;
  sweep.Reserve(steps.size());
  for (const JudgedStep& step : steps) sweep.Append(step.step);
  return sweep;
}

void Evidence::SetToday(size_t tier, std::optional<double> threshold) {
  for (JudgedStep& step : steps) {
    const unsigned others = step.flagged_today & ~(1U << tier);
    const bool flagged = threshold && step.step.threshold >= *threshold;
    step.flagged_today = static_cast<TierSet>(flagged ? others | 1U << tier : others);
  }
}

TierCuts::TierCuts(const Evidence& evidence, const Tariff& tariff, size_t tier, FoldSet folds)
    : evidence_(&evidence),
      tariff_(&tariff),
      tier_(tier),
      bit_(static_cast<TierSet>(1U << tier)),
      folds_(folds) {
  double all = 0;
  double covered = 0;
  for (const JudgedStep& step : evidence.steps) {
    all += step.events;
    covered += Covers(step) ? step.events : 0;
  }
  per_day_ = Ratio(all, covered * evidence.days).value_or(0);
}

Sweep TierCuts::ToSweep() const {
  Sweep sweep;
  sweep.Reserve(evidence_->steps.size());
  for (const JudgedStep& step : evidence_->steps) {
    if (Covers(step)) sweep.Append(step.step);
  }
  return sweep;
}

[[gnu::always_inline]] inline void TierCuts::Count(Cut& cut, const JudgedStep& step, bool flag,
                                                   double sign) const {
  (flag ? cut.tp : cut.fn) += sign * step.step.positive.weight;
  (flag ? cut.fp : cut.tn) += sign * step.step.negative.weight;
  (flag ? cut.tp_amount : cut.fn_amount) += sign * step.step.positive.amount;
  const auto others = static_cast<TierSet>(step.flagged & ~unsigned{bit_});
  if (flag && others < bit_) cut.flagged_per_day += sign * step.events * per_day_;
  if (cut.cost) *cut.cost += sign * tariff_->Cost(step.step, flag ? others | bit_ : others);
}

Cut TierCuts::Tally(const auto& flags) const {
  Cut cut;
  if (tariff_->Prices(0)) cut.cost = 0;
  // Neighbours mostly fare alike, and adding them up first is far quicker than pricing each.
  JudgedStep run;
  bool flag = false;
  for (const JudgedStep& step : evidence_->steps) {
    if (!Covers(step)) continue;
    if (flags(step) != flag || step.flagged != run.flagged) [[unlikely]] {
      Count(cut, std::exchange(run, {.flagged = step.flagged}), std::exchange(flag, flags(step)),
            1);
    }
    run += step;
  }
  Count(cut, run, flag, 1);
  return cut;
}

Cut TierCuts::Deployed() const {
  return Tally([&](const JudgedStep& step) { return (step.flagged & bit_) != 0; });
}

Cut TierCuts::Today() const {
  return Tally([&](const JudgedStep& step) { return (step.flagged_today & bit_) != 0; });
}

Cut TierCuts::At(std::optional<double> threshold) const {
  Cut cut =
      Tally([&](const JudgedStep& step) { return threshold && step.step.threshold >= *threshold; });
  cut.threshold = threshold;
  return cut;
}

void TierCuts::ForEach(const std::function<void(const Cut&)>& visit) const {
  const std::vector<JudgedStep>& steps = evidence_->steps;
  const std::optional<double> ceiling = evidence_->unseen_from;
  Cut cut = At(ceiling);
  visit(cut);
  bool has_outcome = false;
  JudgedStep run;
  const auto flag_run = [&](TierSet next) {
    Count(cut, run, false, -1);
    Count(cut, std::exchange(run, {.flagged = next}), true, 1);
  };
  for (size_t i = 0; i < steps.size(); ++i) {
    const double threshold = steps[i].step.threshold;
    if (ceiling && threshold >= *ceiling) continue;
    if (Covers(steps[i])) {
      if (steps[i].flagged != run.flagged) flag_run(steps[i].flagged);
      run += steps[i];
      has_outcome = has_outcome || steps[i].step.Weight() > 0;
    }
    if (has_outcome && (i + 1 == steps.size() || steps[i + 1].step.threshold < threshold)) {
      flag_run(run.flagged);
      cut.threshold = threshold;
      has_outcome = false;
      visit(cut);
    }
  }
}

std::optional<Cut> TierCuts::Least(
    const std::function<std::optional<double>(const Cut&)>& loss) const {
  std::optional<double> least;
  std::optional<double> threshold;
  double size = 0;
  ForEach([&](const Cut& cut) {
    const std::optional<double> value = loss(cut);
    if (!value) return;
    size = std::max(size, std::abs(*value));
    if (least && *value >= *least - kRounding * size) return;
    least = value;
    threshold = cut.threshold;
  });
  return least ? std::optional(At(threshold)) : std::nullopt;
}

}  // namespace cutoffd
