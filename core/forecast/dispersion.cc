#include "core/forecast/dispersion.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

namespace cutoffd {
namespace {

// Bands of scores, with equal parts of the positives. Wider than the scores of one card differ.
constexpr size_t kBands = 4;
// A batch is a period, or longer until it should hold this many reports. A young history is cut
// into this many all the same.
constexpr double kLeastReportsPerBatch = 8;
constexpr int kLeastBatches = 8;
constexpr size_t kLeastDifferences = 4;
// No difference counts for more than this many times the upper quartile, so that one incident does
// not pass for a habit. Normal differences reach it once in 3,500. A longer history has room
// for larger ones, up to the same share of their sum.
constexpr double kMostOverQuartile = 10;
constexpr double kMostPerDifference = 1.0 / 3;
// Neighbouring differences share a batch, so each has only this many degrees of freedom.
constexpr double kFreedomPerDifference = 2.0 / 3;
// An excess within this many standard errors is taken for chance, and a larger one is shrunk by
// less and less (Breiman's non-negative garrote).
constexpr double kErrorsToBelieve = 2;
// A cluster that spreads over several bands shows less between them than in their total. This many
// times as much is still put down to clusters, and the rest to swings.
constexpr double kMostSpread = kBands;
// Design effects move in steps of this ratio, so that figures whose labels are as they were seldom
// need working out again.
constexpr double kStep = 1.1;

struct Count {
  double observed = 0;
  double expected = 0;
  double variance = 0;  // If events were independent.
};
using ByBand = std::array<Count, kBands>;

Count Total(const ByBand& bands) {
  Count sum;
  for (const Count& band : bands)
    sum = {sum.observed + band.observed, sum.expected + band.expected,
           sum.variance + band.variance};
  return sum;
}

// Of two counts from the level that they share. Its `expected` is what a change of level would
// multiply.
Count Difference(const Count& a, const Count& b) {
  const double share = Ratio(a.expected, a.expected + b.expected).value_or(0);
  return {(1 - share) * a.observed - share * b.observed, share * b.expected,
          (1 - share) * (1 - share) * a.variance + share * share * b.variance};
}

// A sum of squared residuals, and what independent events would give it.
struct Squares {
  double seen = 0;
  double by_chance = 0;
};

Squares InTotal(const ByBand& a, const ByBand& b) {
  const Count difference = Difference(Total(a), Total(b));
  return {difference.observed * difference.observed, difference.variance};
}

// What is left when all bands may move alike, as they do in a swing.
Squares BetweenBands(const ByBand& a, const ByBand& b) {
  ByBand differences;
  std::ranges::transform(a, b, differences.begin(), Difference);
  const Count total = Total(differences);
  Squares squares;
  for (const Count& band : differences) {
    const double share = Ratio(band.expected, total.expected).value_or(0);
    squares.seen += std::pow(band.observed - share * total.observed, 2);
    squares.by_chance += band.variance * (1 - 2 * share) + share * share * total.variance;
  }
  return squares;
}

// By how much the winsorised Pearson statistic exceeds 1, as far as that is beyond chance.
// `freedom` is that of one comparison.
std::optional<double> Excess(std::span<const ByBand> batches,
                             Squares (*compare)(const ByBand&, const ByBand&), double freedom) {
  constexpr double kRounding = 1e-9;
  std::vector<double> ratios;
  std::vector<double> weights;
  for (size_t i = 1; i < batches.size(); ++i) {
    const auto [seen, by_chance] = compare(batches[i - 1], batches[i]);
    if (by_chance <= kRounding) continue;
    ratios.push_back(seen / by_chance);
    weights.push_back(by_chance);
  }
  if (ratios.size() < kLeastDifferences) return std::nullopt;
  std::vector<double> sorted = ratios;
  std::ranges::sort(sorted);
  const double most =
      std::max(kMostOverQuartile, kMostPerDifference * static_cast<double>(ratios.size())) *
      std::max(sorted[(sorted.size() - 1) * 3 / 4], 1.0);
  Mass all;
  for (size_t i = 0; i < ratios.size(); ++i)
    all += {weights[i], weights[i] * weights[i], weights[i] * std::min(ratios[i], most)};
  const double excess = all.amount / all.weight - 1;
  const double by_chance =
      kErrorsToBelieve * std::sqrt(2 / (kFreedomPerDifference * freedom * all.EffectiveCount()));
  return excess > by_chance ? excess - by_chance * by_chance / excess : 0;
}

double InSteps(double effect) {
  return std::pow(kStep, std::round(std::log(effect) / std::log(kStep)));
}

// Sums cohorts into batches of time and bands of scores.
class Batches {
 public:
  Batches(std::span<const Cohort> cohorts, Duration period, size_t classes, ReportChance chance) {
    const std::vector<size_t> band_of = BandsOf(cohorts, chance);
    period = std::min(period,
                      (cohorts.back().scored.end - cohorts.front().scored.start) / kLeastBatches);
    Time start;
    for (size_t d = 0; d < cohorts.size(); ++d) {
      if (d == 0 || (cohorts[d].slice.start - start >= period && IsFull(positives_.back()))) {
        start = cohorts[d].slice.start;
        positives_.emplace_back();
        negatives_.emplace_back();
      }
      for (const Cohort::Row& row : cohorts[d].rows) {
        const double positive = chance(d, row, kPositives);
        if (classes == 1) {
          Add(band_of[row.bin], row.events, row.reported[kPositives], std::min(positive, 1.0));
        } else {
          // Among those with a label, since how many get one says nothing of the figures.
          Add(band_of[row.bin], row.reported[kPositives] + row.reported[kNegatives],
              row.reported[kPositives],
              Ratio(positive, positive + chance(d, row, kNegatives)).value_or(0));
        }
      }
    }
    ExpectNegatives();
  }

  [[nodiscard]] std::span<const ByBand> Positives() const { return positives_; }
  [[nodiscard]] std::span<const ByBand> Negatives() const { return negatives_; }
  // A high score explains part of its own outcome. So only this share of the residuals' variance
  // comes from the positives, and grows with their clusters.
  [[nodiscard]] double ShareFromPositives() const {
    return Ratio(from_positives_, from_both_).value_or(1);
  }

 private:
  static std::vector<size_t> BandsOf(std::span<const Cohort> cohorts, ReportChance chance) {
    std::vector<double> by_bin;
    for (size_t d = 0; d < cohorts.size(); ++d) {
      for (const Cohort::Row& row : cohorts[d].rows) {
        if (row.bin >= by_bin.size()) by_bin.resize(row.bin + 1U);
        by_bin[row.bin] += row.events.weight * chance(d, row, kPositives);
      }
    }
    const double all = std::accumulate(by_bin.begin(), by_bin.end(), 0.0);
    std::vector<size_t> bands;
    for (double below = 0; const double own : by_bin) {
      const double place = Ratio(below + own / 2, all).value_or(0);
      bands.push_back(std::min(static_cast<size_t>(place * kBands), kBands - 1));
      below += own;
    }
    return bands;
  }

  static bool IsFull(const ByBand& batch) {
    const Count total = Total(batch);
    return total.expected * total.expected > kLeastReportsPerBatch * total.variance;
  }

  void Add(size_t band, const Mass& events, const Mass& positives, double chance) {
    const double variance = events.square * chance * (1 - chance);
    Count& positive = positives_.back()[band];
    positive = {positive.observed + positives.weight, positive.expected + events.weight * chance,
                positive.variance + variance};
    from_both_ += variance;
    from_positives_ += variance * (1 - chance);
    // The lowest band holds most of the traffic, whose mix changes without touching any threshold.
    if (band == 0) return;
    negatives_.back()[band].observed += events.weight - positives.weight;
    negatives_.back()[band].variance += events.square - positives.square;
  }

  // Given the scores, negatives are all but certain. What clusters is where they score, so each
  // band is expected to have its usual share of its batch.
  void ExpectNegatives() {
    ByBand usual;
    for (const ByBand& batch : negatives_) {
      for (size_t band = 0; band < kBands; ++band) {
        usual[band].observed += batch[band].observed;
        usual[band].variance += batch[band].variance;
      }
    }
    const double all = Total(usual).observed;
    for (ByBand& batch : negatives_) {
      const double share = Ratio(Total(batch).observed, all).value_or(0);
      for (size_t band = 0; band < kBands; ++band)
        batch[band] = {batch[band].observed, share * usual[band].observed,
                       share * usual[band].variance};
    }
  }

  std::vector<ByBand> positives_;
  std::vector<ByBand> negatives_;
  double from_positives_ = 0;
  double from_both_ = 0;
};

// The relative deviation of a batch's level that would give the totals this excess.
double SwingOf(std::span<const ByBand> batches, double excess) {
  double variance = 0;
  double squares = 0;
  for (const ByBand& batch : batches) {
    const Count total = Total(batch);
    variance += total.variance;
    squares += total.expected * total.expected;
  }
  return std::sqrt(std::max(excess, 0.0) * Ratio(variance, squares).value_or(0));
}

}  // namespace

ByClass<Dispersion> LearnDispersion(std::span<const Cohort> cohorts, Duration period,
                                    size_t classes, ReportChance chance) {
  ByClass<Dispersion> learned;
  if (cohorts.empty()) return learned;
  const Batches batches(cohorts, period, classes, chance);
  // Clusters show both in a batch's total and between its bands. Swings show only in the first, and
  // a change in where frauds score only in the second.
  const double total = Excess(batches.Positives(), InTotal, 1).value_or(0);
  if (total > 0) {
    const double between = Excess(batches.Positives(), BetweenBands, kBands - 1).value_or(total);
    const double of_clusters = std::clamp(total, between, kMostSpread * between);
    learned[kPositives] = {
        InSteps(1 + of_clusters / batches.ShareFromPositives()),
        std::max(SwingOf(batches.Positives(), total - of_clusters), kLeastSwing)};
  }
  learned[kNegatives].clustering =
      InSteps(1 + Excess(batches.Negatives(), BetweenBands, kBands - 2).value_or(0));
  return learned;
}

}  // namespace cutoffd
