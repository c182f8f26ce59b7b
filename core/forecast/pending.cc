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

// Few strata are short of room, so the sums soon agree. Where all are, they never can.
constexpr int kRoundsOfSharing = 6;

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

// Of the reports that have come.
double ShareWithdrawn(const Shares& shares) {
  return std::clamp(Ratio(-shares.pending, shares.reported).value_or(0), 0.0, 1.0);
}

// The steps of one two-digit bin and group, which have the same rates.
struct Stratum {
  size_t group = 0;
  ByClass<Shares> shares{};
  double events = 0;
  double waiting = 0;       // Those that have no label, or will lose the one that they have.
  ByClass<double> gains{};  // The share of those that each class will get.
};

struct Strata {
  std::vector<Stratum> list;
  std::vector<size_t> of_step;
};

Strata StrataOf(const Evidence& evidence, const Pending& pending, const Factors& factors) {
  const Bins& bins = Bins::For(evidence.scale);
  Strata strata;
  Bin bin = 0;
  ByGroup<std::optional<size_t>> places;
  for (const JudgedStep& judged : evidence.steps) {
    if (strata.list.empty() || judged.step.threshold < bins.LowerEdge(bin)) {
      bin = bins.TwoDigits(bins.Of(judged.step.threshold));
      places = {};
    }
    const size_t group = judged.flagged != 0 ? kFlagged : kUnflagged;
    if (!places[group]) {
      places[group] = strata.list.size();
      Stratum& stratum = strata.list.emplace_back(Stratum{group});
      for (size_t of_class = 0; of_class < pending.classes.size(); ++of_class) {
        stratum.shares[of_class] =
            SharesAt(pending.classes[of_class][group], bin, factors[of_class][group]);
      }
    }
    strata.of_step.push_back(places[group].value());
  }
  return strata;
}

// Silence stands for a negative, so a report moves an event from one class to the other.
void Reclassify(Step& step, const Shares& shares, const DesignEffects& effects) {
  const auto [reported, pending, amount_ratio] = shares;
  if (pending < 0) {
    const double share = ShareWithdrawn(shares);
    step.negative += Clustered(step.positive * share, effects.negatives / effects.positives);
    step.positive = step.positive * (1 - share);
  } else if (pending > 0) {
    const double share = pending / std::max(1 - reported, pending);
    const Mass moved = Portion(step.negative, share, amount_ratio);
    const double amount = std::max(step.negative.amount - moved.amount, 0.0);
    step.positive += Clustered(moved, effects.positives / effects.negatives);
    step.negative = step.negative * (1 - share);
    step.negative.amount = share < 1 ? amount : 0;
  }
}

// Shares out one group's pending labels among its waiting events, none of which can get more than
// one. What a stratum has no room for goes to the others, by iterative proportional fitting.
void FitGains(std::span<Stratum> strata, size_t group) {
  ByClass<double> scales{1, 1};
  for (int round = 0; round < kRoundsOfSharing; ++round) {
    ByClass<double> wanted{};
    ByClass<double> given{};
    for (Stratum& stratum : strata) {
      if (stratum.group != group || stratum.events <= 0) continue;
      ByClass<double> claims{};
      for (const size_t of_class : {kPositives, kNegatives}) {
        const double pending = stratum.events * std::max(stratum.shares[of_class].pending, 0.0);
        wanted[of_class] += pending;
        claims[of_class] = scales[of_class] * pending;
      }
      const double room = std::max(stratum.waiting, claims[kPositives] + claims[kNegatives]);
      for (const size_t of_class : {kPositives, kNegatives}) {
        stratum.gains[of_class] = Ratio(claims[of_class], room).value_or(0);
        given[of_class] += stratum.gains[of_class] * stratum.waiting;
      }
    }
    for (const size_t of_class : {kPositives, kNegatives})
      scales[of_class] *= Ratio(wanted[of_class], given[of_class]).value_or(1);
  }
}

// Events without a label are left out, so a report adds one of those that wait.
void Supplement(Evidence& evidence, const Reading& reading, Strata strata) {
  const DesignEffects& effects = reading.effects;
  std::vector<Mass> waiting = reading.unlabeled;
  for (size_t i = 0; i < waiting.size(); ++i) {
    Step& step = evidence.steps[i].step;
    Stratum& stratum = strata.list[strata.of_step[i]];
    stratum.events += step.Weight() + waiting[i].weight;
    const auto withdraw = [&](Mass& mass, const Shares& shares, double effect) {
      if (shares.pending >= 0) return;
      waiting[i] += Clustered(mass * ShareWithdrawn(shares), 1 / effect);
      mass = mass * (1 - ShareWithdrawn(shares));
    };
    withdraw(step.positive, stratum.shares[kPositives], effects.positives);
    withdraw(step.negative, stratum.shares[kNegatives], effects.negatives);
    stratum.waiting += waiting[i].weight;
  }
  for (const size_t group : {kUnflagged, kFlagged}) FitGains(strata.list, group);
  for (size_t i = 0; i < waiting.size(); ++i) {
    const Stratum& stratum = strata.list[strata.of_step[i]];
    const auto gained = [&](size_t of_class) {
      return Portion(waiting[i], stratum.gains[of_class], stratum.shares[of_class].amount_ratio);
    };
    evidence.steps[i].step.positive += Clustered(gained(kPositives), effects.positives);
    evidence.steps[i].step.negative += Clustered(gained(kNegatives), effects.negatives);
  }
}

Evidence CompletedBy(const Reading& reading, const Pending& pending, const Factors& factors) {
  Evidence evidence = reading.evidence;
  if (pending.reports < kLeastReportsToAdvise && evidence.distrust.empty()) {
    evidence.distrust = "The estimate rests on the prior: it takes 30 reported positives.";
  }
  if (pending.classes.empty()) return evidence;
  Strata strata = StrataOf(evidence, pending, factors);
  if (pending.classes.size() > 1) {
    Supplement(evidence, reading, std::move(strata));
    return evidence;
  }
  for (size_t i = 0; i < evidence.steps.size(); ++i) {
    Reclassify(evidence.steps[i].step, strata.list[strata.of_step[i]].shares[kPositives],
               reading.effects);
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
  if (!pending.evaded) return;
  Factors factors = kAsExpected;
  Pending other = pending;
  for (const size_t group : {kUnflagged, kFlagged}) {
    factors[kPositives][group] = (*pending.evaded)[group].factor;
    other.classes[kPositives][group].rates = (*pending.evaded)[group].rates;
  }
  visit(CompletedBy(reading, other, factors));
}

}  // namespace cutoffd
