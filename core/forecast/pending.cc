#include "core/forecast/pending.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/stats/intervals.h"

namespace cutoffd {
namespace {

// With fewer, a recommended threshold would only repeat what the scores claim.
constexpr double kLeastReportsToAdvise = 30;
// In reports: how much what the scores claim weighs in the rates.
constexpr double kClaimsWorth = 2;
// Beyond this, the approximation in GammaQuantile would narrow the interval as the error grows.
constexpr double kLargestRelativeError = 3;

// By which the pending labels of each class and group are multiplied.
using Factors = ByClass<ByGroup<double>>;

// Of a bin's events: the shares that have been reported as a class, and that still will be.
struct Shares {
  double reported = 0;
  double pending = 0;
  double amount_ratio = 1;
};

Shares SharesAt(const Pending::InGroup& part, Bin bin, double factor) {
  const auto found = part.bins.find(bin);
  if (found == part.bins.end() || found->second.events <= 0) return {};
  const double rate = part.rates.At(bin) / found->second.events;
  return {rate * found->second.reported, factor * rate * found->second.pending,
          part.rates.AmountRatio()};
}

// A share of the events, whose mean amount is `amount_ratio` times that of all.
Mass Portion(const Mass& mass, double share, double amount_ratio) {
  Mass moved = mass * share;
  moved.amount *= amount_ratio;
  return moved;
}

// Silence stands for a negative, so a report moves an event from one class to the other.
void Reclassify(Step& step, const Shares& shares) {
  const auto [reported, pending, amount_ratio] = shares;
  if (pending < 0) {
    const double share = std::min(Ratio(-pending, reported).value_or(0), 1.0);
    step.negative += step.positive * share;
    step.positive = step.positive * (1 - share);
  } else if (pending > 0) {
    const double share = pending / std::max(1 - reported, pending);
    const Mass moved = Portion(step.negative, share, amount_ratio);
    const double amount = std::max(step.negative.amount - moved.amount, 0.0);
    step.positive += moved;
    step.negative = step.negative * (1 - share);
    step.negative.amount = share < 1 ? amount : 0;
  }
}

// Events without a label are left out, so a report adds one.
void Supplement(Mass& of_class, const Mass& events, const Shares& shares) {
  of_class = shares.pending >= 0
                 ? of_class + Portion(events, shares.pending, shares.amount_ratio)
                 : of_class * std::max(1 + Ratio(shares.pending, shares.reported).value_or(0), 0.0);
}

Evidence CompletedBy(const Reading& reading, const Pending& pending, const Factors& factors) {
  Evidence evidence = reading.evidence;
  if (pending.reports < kLeastReportsToAdvise && evidence.distrust.empty()) {
    evidence.distrust = "The estimate rests on the prior: it takes 30 reported positives.";
  }
  const Bins& bins = Bins::For(evidence.scale);
  std::pair<Bin, size_t> last{0, SIZE_MAX};
  ByClass<Shares> shares{};
  for (size_t i = 0; i < evidence.steps.size() && !pending.classes.empty(); ++i) {
    Step& step = evidence.steps[i].step;
    const size_t group = evidence.steps[i].flagged != 0 ? kFlagged : kUnflagged;
    const Bin bin = step.threshold >= bins.LowerEdge(last.first) && i > 0
                        ? last.first
                        : bins.TwoDigits(bins.Of(step.threshold));
    if (std::exchange(last, {bin, group}) != std::pair(bin, group)) {
      for (size_t of_class = 0; of_class < pending.classes.size(); ++of_class) {
        shares[of_class] =
            SharesAt(pending.classes[of_class][group], bin, factors[of_class][group]);
      }
    }
    if (pending.classes.size() == 1) {
      Reclassify(step, shares[kPositives]);
    } else {
      const Mass events = step.positive + step.negative + reading.unlabeled[i];
      Supplement(step.positive, events, shares[kPositives]);
      Supplement(step.negative, events, shares[kNegatives]);
    }
  }
  return evidence;
}

// The quantile at the normal score `z` of a gamma distribution with a mean of 1, which unlike a
// normal one cannot change sign. Its cube root is nearly normal (Wilson-Hilferty).
double GammaQuantile(double deviation, double z) {
  const double of_root = deviation / 3;
  return std::pow(std::max(1 - of_root * of_root + z * of_root, 0.0), 3);
}

constexpr Factors kAsExpected = {{{1, 1}, {1, 1}}};

}  // namespace

void Pending::InGroup::Add(const Cohort& cohort, double reported, double pending) {
  for (const Cohort::Row& row : cohort.rows) {
    if (row.group != rates.Group()) continue;
    InBin& bin = bins[row.bin];
    bin = {bin.events + row.events.weight, bin.reported + reported * row.events.weight,
           bin.pending + pending * row.events.weight};
  }
}

Completeness Pending::CompletenessOf(const Mass& positives, const Mass& negatives) const {
  ByClass<std::optional<double>> shares;
  double assumed = 0;
  double eventual = 0;
  for (size_t of_class = 0; of_class < classes.size(); ++of_class) {
    const auto& [unflagged, flagged] = classes[of_class];
    const double so_far = (of_class == kPositives ? positives : negatives).weight;
    const double more = unflagged.weight + flagged.weight;
    shares[of_class] = Ratio(so_far, so_far + more);
    if (of_class != kPositives) continue;
    eventual = so_far + std::max(more, 0.0);
    assumed = std::lerp(unflagged.assumed + flagged.assumed, std::max(more, 0.0),
                        kClaimsWorth / (kClaimsWorth + reports));
  }
  return {shares[kPositives], shares[kNegatives], Ratio(std::min(assumed, eventual), eventual)};
}

Evidence Completed(const Reading& reading, const Pending& pending) {
  return CompletedBy(reading, pending, kAsExpected);
}

void ForEachErrorScenario(const Reading& reading, const Pending& pending,
                          const std::function<void(const Evidence&)>& visit) {
  for (size_t of_class = 0; of_class < pending.classes.size(); ++of_class) {
    for (const size_t group : {kUnflagged, kFlagged}) {
      const Pending::InGroup& part = pending.classes[of_class][group];
      if (part.weight == 0 || part.error == 0) continue;
      const double relative_error =
          std::min(part.error / std::abs(part.weight), kLargestRelativeError);
      for (const double z : {-kIntervalZ, kIntervalZ}) {
        Factors factors = kAsExpected;
        factors[of_class][group] = GammaQuantile(relative_error, z);
        // Evasion brings both more missed frauds and lower scores for them.
        Pending other = pending;
        if (!part.other_rates.empty())
          other.classes[of_class][group].rates = part.other_rates.at(z > 0 ? 1 : 0);
        visit(CompletedBy(reading, other, factors));
      }
    }
  }
}

}  // namespace cutoffd
