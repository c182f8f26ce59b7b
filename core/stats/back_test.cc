#include "core/stats/back_test.h"

#include <algorithm>
#include <cmath>

#include "core/stats/fitted_threshold.h"
#include "core/stats/rules.h"

namespace cutoffd {
namespace {

// The z-score at which a verdict is reached.
constexpr double kClearZ = 2.5;
// A saving that is less clear even on the days that chose it is not worth the time of a trial.
constexpr double kWorthTryingZ = 1;
// Down to which a broken limit stays so. One that just binds is missed on half of all days.
constexpr double kHeldLimitZ = 1;
// No day speaks for a change by more deviations than this, since clusters have heavy tails.
constexpr double kLargestDayZ = 3;
// A lasting shift is no swing. Days are taken to hold one if it explains this share of their
// spread, and has this many of them on each side.
constexpr double kShareOfShift = 0.6;
constexpr size_t kLeastDaysOfLevel = 2;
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

  Term& operator+=(const Term& other) {
    value += other.value;
    size += other.size;
    variance += other.variance;
    return *this;
  }
};

Term Sum(std::span<const Term> terms) {
  Term sum;
  for (const Term& term : terms) sum += term;
  return sum;
}

size_t CountWithEvents(std::span<const Term> terms) {
  return std::ranges::count_if(terms, [](const Term& term) { return term.size > 0; });
}

struct Dispersion {
  double factor = 1;
  double degrees_of_freedom = 0;
};

// About the terms' common rate.
double ResidualSquares(std::span<const Term> terms) {
  const Term sum = Sum(terms);
  const double rate = Ratio(sum.value, sum.size).value_or(0);
  double squares = 0;
  for (const Term& term : terms) squares += std::pow(term.value - rate * term.size, 2);
  return squares;
}

// Pearson's statistic over its degrees of freedom, about one level or, at a change-point, two. Days
// of unequal size count as Kish's effective number.
Dispersion DispersionOf(std::span<const Term> terms) {
  const Term sum = Sum(terms);
  double size_squares = 0;
  for (const Term& term : terms) size_squares += term.size * term.size;
  const double count = Ratio(sum.size * sum.size, size_squares).value_or(0);
  if (count <= 1 || sum.variance <= 0) return {};
  double squares = ResidualSquares(terms);
  double degrees = count - 1;
  double with_shift = squares;
  for (size_t day = kLeastDaysOfLevel; day + kLeastDaysOfLevel <= terms.size(); ++day) {
    with_shift = std::min(with_shift,
                          ResidualSquares(terms.first(day)) + ResidualSquares(terms.subspan(day)));
  }
  // The second level and its first day take a degree of freedom each.
  if (with_shift < (1 - kShareOfShift) * squares && degrees - 2 >= kLeastDaysToTest) {
    squares = with_shift;
    degrees -= 2;
  }
  return {squares / sum.variance * count / degrees, degrees};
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

// The z-score of the moves' total saving, with no day above kLargestDayZ.
double SavingZ(std::span<const Term> moves, const Dispersion& dispersion) {
  Term sum;
  for (Term move : moves) {
    const double deviation = std::sqrt(std::max(dispersion.factor, 1.0) * move.variance);
    move.value = std::min(move.value, kLargestDayZ * deviation);
    sum += move;
  }
  return QuasiZ(sum.value, sum.variance, dispersion);
}

// Of the runs that end with the last day, or with one of the kDaysHeld before it.
size_t FirstEnd(size_t days) { return std::max<size_t>(days - std::min(days, kDaysHeld), 1); }

// The first of the `length` days before `end`, as far as there are any.
size_t StartOf(size_t end, size_t length) { return end - std::min(end, length); }

void Add(Evidence& sum, const Evidence& day) {
  for (size_t i = 0; i < sum.steps.size(); ++i) sum.steps[i] += day.steps[i];
  sum.days += day.days;
}

Evidence Sum(std::span<const Evidence> days) {
  Evidence sum = days.front();
  for (const Evidence& day : days.subspan(1)) Add(sum, day);
  return sum;
}

}  // namespace

// From today's threshold to another. Its size is the weight of the events between the two.
struct BackTest::Move : Term {
  double cost_today = 0;

  [[nodiscard]] double Share() const { return Ratio(value, cost_today).value_or(0); }
};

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

LaterSaving BackTest::TryOnLaterDays(std::span<const Evidence> days, const Limits& limits,
                                     std::optional<double> threshold) const {
  std::vector<Term> fixed;
  for (const Evidence& day : days) fixed.push_back(Price(day, threshold));
  const Dispersion dispersion = DispersionOf(fixed);
  const size_t first = StartOf(days.size(), window_);
  const Term own = Sum(std::span(fixed).subspan(first));
  if (CountWithEvents(fixed) < kLeastDaysToTest ||
      QuasiZ(own.value, own.variance, dispersion) < kWorthTryingZ) {
    return {};
  }

  std::vector<Term> moves;
  Move total;
  Evidence earlier = days.front();
  for (size_t day = 1; day < days.size(); Add(earlier, days[day++])) {
    if (day < first || days[day].days == 0) continue;
    if (day > window_) earlier = Sum(days.subspan(day - window_, window_));
    const std::optional<Cut> cut = CutToTry(TierCuts(earlier, *tariff_, tier_), limits);
    if (!cut) continue;
    const Move move = Price(days[day], cut->threshold);
    moves.push_back(move);
    total += move;
    total.cost_today += move.cost_today;
  }
  return {total.Share(), moves.size(), SavingZ(moves, dispersion) >= kClearZ};
}

LaterSaving BackTest::OfRecommended(const Limits& limits, double min_share, bool raise) const {
  for (size_t end = days_.size(); end >= FirstEnd(days_.size()); --end) {
    const Evidence window = Sum(days_.first(end).subspan(StartOf(end, window_)));
    const TierCuts cuts(window, *tariff_, tier_);
    const std::optional<Cut> cut = CutToTry(cuts, limits);
    if (!cut) continue;
    const Cut today = cuts.Today();
    const double share = Price(window, cut->threshold).Share();
    if (share < kHeldPart * min_share || raise != (cut->tp + cut->fp < today.tp + today.fp)) break;
    if (share < min_share) continue;
    const auto days = days_.first(end).subspan(StartOf(end, std::max(window_, kLeastDaysRead)));
    if (const LaterSaving saving = TryOnLaterDays(days, limits, cut->threshold); saving.holds)
      return saving;
  }
  return {};
}

LaterSaving BackTest::OfFixed(std::optional<double> threshold, double min_share) const {
  std::vector<Term> moves;
  for (const Evidence& day : days_) moves.push_back(Price(day, threshold));
  if (CountWithEvents(moves) < kLeastDaysToTest) return {};
  const double share = Price(Sum(days_), threshold).Share();
  return {share, CountWithEvents(moves),
          share >= min_share && SavingZ(moves, DispersionOf(moves)) >= kClearZ};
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
      const auto before = std::span(excess).first(end);
      const auto read = before.subspan(StartOf(end, std::max(window_, kLeastDaysRead)));
      const Term sum = Sum(before.subspan(StartOf(end, window_)));
      const bool early = CountWithEvents(read) < kLeastDaysToTest;
      const double z = QuasiZ(sum.value, sum.variance, early ? Dispersion() : DispersionOf(read));
      const double least = early ? kLeastEarlyShortfall : kLeastShortfall;
      broken = broken ? z >= kHeldLimitZ : z >= kClearZ && sum.value >= least * sum.size;
    }
    if (broken) return limit;
  }
  return std::nullopt;
}

}  // namespace cutoffd
