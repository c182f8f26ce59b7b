#include "core/stats/back_test.h"

#include <algorithm>
#include <cmath>

#include "core/stats/fitted_threshold.h"
#include "core/stats/rules.h"

namespace cutoffd {
namespace {

// The z-scores at which a verdict is reached, and down to which it is held.
constexpr double kClearZ = 2.5;
constexpr double kHeldZ = 1;
// No day speaks for a change by more deviations than this, since clusters have heavy tails.
constexpr double kLargestDayZ = 3;
// The latest days may hold the very change that is looked for, so they do not teach the dispersion,
// provided that a week and a half of others does.
constexpr size_t kDaysUnderTest = 3;
constexpr size_t kDaysToLearnFrom = 10;
// Of each class, to choose a threshold that is only to be tried on later days.
constexpr double kLeastEventsToTry = 10;
// A limit that is missed by a smaller share is taken as met.
constexpr double kLeastShortfall = 0.02;
// The same before there are days enough to learn their spread, when the hour of day may mislead.
constexpr double kLeastEarlyShortfall = 0.2;

// One day's part of a sum that is tested against 0.
struct Term {
  double value = 0;
  double size = 0;      // That its expected value goes with.
  double variance = 0;  // If its events were independent.
};

struct Dispersion {
  double factor = 1;
  double degrees_of_freedom = 0;
};

// Pearson's statistic over its degrees of freedom, about the terms' common rate. Days of unequal
// size count as Kish's effective number.
Dispersion DispersionOf(std::span<const Term> terms) {
  Term sum;
  double size_squares = 0;
  for (const Term& term : terms) {
    sum = {sum.value + term.value, sum.size + term.size, sum.variance + term.variance};
    size_squares += term.size * term.size;
  }
  const double count = Ratio(sum.size * sum.size, size_squares).value_or(0);
  if (count <= 1 || sum.variance <= 0) return {};
  double squares = 0;
  for (const Term& term : terms)
    squares += std::pow(term.value - sum.value * term.size / sum.size, 2);
  return {squares / sum.variance * count / (count - 1), count - 1};
}

// The lesser of the z-score for independent events, and that which Student's t for the dispersion
// amounts to (Wallace's approximation).
double QuasiZ(double value, double variance, const Dispersion& dispersion) {
  if (value <= 0 || variance <= 0) return 0;
  const double z = value / std::sqrt(variance);
  const double degrees = dispersion.degrees_of_freedom;
  if (degrees <= 0 || dispersion.factor <= 0) return z;
  return std::min(z, (8 * degrees + 1) / (8 * degrees + 3) *
                         std::sqrt(degrees * std::log1p(z * z / dispersion.factor / degrees)));
}

// By how many events the cut misses the limit, of a size that would just meet it.
Term Excess(const Cut& cut, const Sweep& sweep, double days, Limit limit, double bound) {
  const auto beyond = [&](double sign, double part, double whole, const Mass& of_class) {
    return Term{sign * (part - bound * whole), bound * whole,
                of_class.Unit() * whole * bound * std::max(1 - bound, 1 / std::max(whole, 1.0))};
  };
  if (limit == Limit::kMinRecall) return beyond(-1, cut.tp, cut.tp + cut.fn, sweep.Positives());
  if (limit == Limit::kMinPrecision) return beyond(-1, cut.tp, cut.tp + cut.fp, sweep.Positives());
  if (limit == Limit::kMaxFpr) return beyond(1, cut.fp, cut.fp + cut.tn, sweep.Negatives());
  const double flags = cut.flagged_per_day * days;
  return {flags - bound * days, bound * days, std::max(flags, bound * days)};
}

// As Recommend, but from fewer events, so that a verdict does not come and go where labels are few.
std::optional<Cut> CutToTry(const TierCuts& cuts, const Limits& limits) {
  const Sweep sweep = cuts.ToSweep();
  if (sweep.IsEnough()) return Recommend(cuts, limits).cut;
  const Evidence& evidence = cuts.GetEvidence();
  if (std::min(sweep.Positives().EffectiveCount(), sweep.Negatives().EffectiveCount()) <
      kLeastEventsToTry) {
    return std::nullopt;
  }
  const Cut cut =
      cuts.At(EstimateThreshold(sweep, evidence.scale, cuts.GetTariff().StakesOf(cuts.Tier())));
  const bool unseen =
      evidence.unseen_from && cut.threshold.value_or(HUGE_VAL) >= *evidence.unseen_from;
  return AreMet(limits, cut) && !unseen ? std::optional(cut) : std::nullopt;
}

// The ends of the windows that a verdict is worked out for, from the first.
size_t FirstEnd(size_t days) { return days - std::min(days, kDaysHeld); }

}  // namespace

// From today's threshold to another. Its size is the weight of the events between the two.
struct BackTest::Move : Term {
  double cost_today = 0;
};

Evidence BackTest::WindowBefore(size_t end) const {
  const size_t start = WindowStart(end);
  Evidence sum = days_[start];
  for (const Evidence& day : days_.subspan(start + 1, end - start - 1)) {
    for (size_t i = 0; i < sum.steps.size(); ++i) sum.steps[i] += day.steps[i];
    sum.days += day.days;
  }
  return sum;
}

BackTest::Move BackTest::Price(const Evidence& evidence, std::optional<double> threshold) const {
  const TierCuts cuts(evidence, *tariff_, tier_);
  const Cut today = cuts.Today();
  const Cut moved = cuts.At(threshold);
  Step all;
  for (const JudgedStep& step : evidence.steps) {
    all.positive += step.step.positive;
    all.negative += step.step.negative;
  }
  const auto mean = [](const cutoffd::Price& price, const Mass& events) {
    return std::abs(Ratio(price.Of(events), events.weight).value_or(price.fixed));
  };
  const Stakes stakes = tariff_->StakesOf(tier_);
  const double gain = mean(stakes.gain, all.positive);
  const double harm = mean(stakes.harm, all.negative);
  const double between = std::abs(moved.tp + moved.fp - today.tp - today.fp);
  // That of events at the break-even odds, where the move saves nothing.
  const double unit =
      Ratio(gain * all.positive.Unit() + harm * all.negative.Unit(), gain + harm).value_or(1);
  const double spread = stakes.gain.per_amount != 0 ? kAmountSpread : 1;
  return {{today.cost.value() - moved.cost.value(), between, between * gain * harm * unit * spread},
          today.cost.value()};
}

double BackTest::SavingZ(std::span<const Move> moves, std::optional<double> threshold,
                         size_t end) const {
  if (end < kLeastDaysToTest) return 0;
  std::vector<Term> fixed;
  const size_t left_out = std::min(kDaysUnderTest, end - std::min(end, kDaysToLearnFrom));
  for (const Evidence& day : days_.first(end - left_out)) fixed.push_back(Price(day, threshold));
  const Dispersion dispersion = DispersionOf(fixed);
  Term sum;
  for (const Move& move : moves) {
    const double deviation = std::sqrt(std::max(dispersion.factor, 1.0) * move.variance);
    sum.value += std::min(move.value, kLargestDayZ * deviation);
    sum.variance += move.variance;
  }
  return QuasiZ(sum.value, sum.variance, dispersion);
}

LaterSaving BackTest::OfRecommended(const Limits& limits, double min_share) const {
  LaterSaving saving;
  std::vector<Move> moves(days_.size());  // Empty where the days before recommend nothing.
  for (size_t end = 1; end <= days_.size(); ++end) {
    const Evidence window = WindowBefore(end);
    const std::optional<Cut> cut = CutToTry(TierCuts(window, *tariff_, tier_), limits);
    if (!cut) continue;
    if (end < days_.size()) moves[end] = Price(days_[end], cut->threshold);
    if (end < FirstEnd(days_.size())) continue;

    const auto later = std::span(moves).first(end).subspan(WindowStart(end));
    const Move own = Price(window, cut->threshold);
    const double share = Ratio(own.value, own.cost_today).value_or(0);
    saving = {.holds = share >= min_share * (saving.holds ? kHeldPart : 1) &&
                       SavingZ(later, cut->threshold, end) >= (saving.holds ? kHeldZ : kClearZ),
              .threshold = cut->threshold};
    Move sum;
    for (const Move& move : later) {
      sum.value += move.value;
      sum.cost_today += move.cost_today;
      saving.days += move.cost_today > 0 ? 1 : 0;
    }
    saving.share = Ratio(sum.value, sum.cost_today).value_or(0);
  }
  return saving;
}

LaterSaving BackTest::OfFixed(std::optional<double> threshold, double min_share) const {
  if (days_.empty()) return {};
  std::vector<Move> moves;
  for (const Evidence& day : days_) moves.push_back(Price(day, threshold));
  const Move all = Price(WindowBefore(days_.size()), threshold);
  const double share = Ratio(all.value, all.cost_today).value_or(0);
  return {share, days_.size(),
          share >= min_share && SavingZ(moves, threshold, days_.size()) >= kClearZ, threshold};
}

std::optional<Limit> BackTest::BrokenLimit(const Limits& limits) const {
  for (const Limit limit : kLimits) {
    if (!limits[limit]) continue;
    std::vector<Term> excess;
    for (const Evidence& day : days_) {
      const TierCuts cuts(day, *tariff_, tier_);
      excess.push_back(Excess(cuts.Today(), cuts.ToSweep(), day.days, limit, *limits[limit]));
    }
    bool broken = false;
    for (size_t end = FirstEnd(days_.size()); end <= days_.size(); ++end) {
      const auto window = std::span(excess).first(end).subspan(WindowStart(end));
      Term sum;
      for (const Term& day : window)
        sum = {sum.value + day.value, sum.size + day.size, sum.variance + day.variance};
      const bool early = window.size() < kLeastDaysToTest;
      const double z = QuasiZ(sum.value, sum.variance, early ? Dispersion() : DispersionOf(window));
      const double least = early ? kLeastEarlyShortfall : kLeastShortfall;
      broken = broken ? z >= kHeldZ : z >= kClearZ && sum.value >= least * sum.size;
    }
    if (broken) return limit;
  }
  return std::nullopt;
}

}  // namespace cutoffd
