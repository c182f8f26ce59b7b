#include "core/series/excerpt.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "core/series/cells.h"

namespace cutoffd {
namespace {

// The score from which blocking hides most outcomes: the edge above which blocked events outnumber
// the others by the most. Blocking by other rules, spread thinly over all scores, gives none.
std::optional<double> UnseenFrom(std::span<const CellTally> cells, const Bins& bins) {
  std::map<Bin, int64_t, std::greater<>> blocked_less_open;
  for (const auto& [code, tally] : cells) {
    const Cell cell = Cell::FromCode(code);
    blocked_less_open[cell.bin] +=
        cell.exposure == Exposure::kBlocked ? tally.events : -tally.events;
  }
  std::optional<double> from;
  int64_t best = 0;
  int64_t sum = 0;
  for (const auto& [bin, excess] : blocked_less_open) {
    sum += excess;
    if (sum > best) {
      best = sum;
      from = bins.LowerEdge(bin);
    }
  }
  return from;
}

// The heads in one toss of a coin for each event of a cell. A cell's events are alike, so this
// splits them into two folds as their ids would, without storing twice the cells. The same cell
// always has the same coins, so figures do not jump from one report to the next.
int64_t Heads(uint64_t code, int64_t events) {
  constexpr int64_t kMostTosses = 256;
  const int64_t tosses = std::min(events, kMostTosses);
  int64_t heads = 0;
  for (int64_t done = 0; done < tosses; done += 64) {
    const uint64_t coins = XXH3_64bits_withSeed(&code, sizeof(code), done);
    heads += std::popcount(coins >> std::max<int64_t>(done + 64 - tosses, 0));
  }
  // For more events, the same deviation in standard deviations.
  const double widening = std::sqrt(static_cast<double>(events) / static_cast<double>(tosses));
  return std::llround(
      (static_cast<double>(events) + static_cast<double>(2 * heads - tosses) * widening) / 2);
}

TierSet FlaggedToday(const MonitorSpec& spec, TierSet flagged, double lower, double upper) {
  unsigned today = flagged;
  for (size_t tier = 0; tier < spec.points.size(); ++tier) {
    // Within a bin, or where thresholds vary, only the verdicts can tell.
    const std::optional<double> threshold = spec.points[tier].threshold.Uniform();
    if (threshold && upper <= *threshold) today &= ~(1U << tier);
    if (threshold && lower >= *threshold) today |= 1U << tier;
  }
  return static_cast<TierSet>(today);
}

// Adds a cell's events to the two folds of their bin and verdict, which end the evidence.
void AddToFolds(const CellTally& cell, bool counted, bool waiting, Reading& reading) {
  const Mass mass = cell.tally.ToMass();
  const auto events = static_cast<double>(cell.tally.events);
  const auto heads = static_cast<double>(Heads(cell.code, cell.tally.events));
  const bool positive = Cell::FromCode(cell.code).outcome == Outcome::kPositive;
  size_t place = reading.evidence.steps.size() - 2;
  for (const double share : {heads, events - heads}) {
    // Multiplying first keeps whole counts whole.
    const Mass part{mass.weight * share / events, mass.square * share / events,
                    mass.amount * share / events};
    JudgedStep& step = reading.evidence.steps[place];
    step.events += share;
    if (counted && positive) step.step.positive += Clustered(part, reading.effects.positives);
    if (counted && !positive) step.step.negative += Clustered(part, reading.effects.negatives);
    if (waiting) reading.unlabeled[place] += part;
    ++place;
  }
}

// By descending bin, and otherwise as they were.
std::vector<const CellTally*> ByBin(const std::vector<CellTally>& cells) {
  std::vector<uint64_t> keys;
  keys.reserve(cells.size());
  for (const CellTally& cell : cells)
    keys.push_back(uint64_t{static_cast<Bin>(~cell.code)} << 32U | keys.size());
  boost::sort::pdqsort_branchless(keys.begin(), keys.end());
  std::vector<const CellTally*> sorted;
  sorted.reserve(cells.size());
  for (const uint64_t key : keys) sorted.push_back(&cells[static_cast<uint32_t>(key)]);
  return sorted;
}

}  // namespace

Reading Read(const Excerpt& excerpt, const MonitorSpec& spec) {
  const Bins& bins = Bins::For(spec.scale);
  const bool presume = spec.unlabeled == Unlabeled::kNegative;
  const std::vector<CellTally> cells = SumPacked(std::array{std::string_view(excerpt.cells)});
  Reading reading{
      .evidence = {.scale = spec.scale,
                   .folds = 2,
                   .days = excerpt.days,
                   .distrust = excerpt.labels_unhealthy ? "A label source is unhealthy." : ""},
      .effects = excerpt.effects};
  Coverage& coverage = reading.coverage;
  bool has_holdout = false;
  std::optional<uint64_t> last;
  for (const CellTally* sorted : ByBin(cells)) {
    const CellTally& tallied = *sorted;
    const Cell cell = Cell::FromCode(tallied.code);
    const bool blocked = presume && cell.exposure == Exposure::kBlocked;
    const bool counted = !blocked && (presume || cell.outcome != Outcome::kUnlabeled);
    coverage.events += tallied.tally.events;
    coverage.blocked += blocked ? tallied.tally.events : 0;
    coverage.counted += counted ? tallied.tally.events : 0;
    has_holdout = has_holdout || cell.exposure == Exposure::kHoldout;

    if (const uint64_t alike = Cell{cell.bin, cell.verdict}.Code();
        std::exchange(last, alike) != alike) {
      const double lower = bins.LowerEdge(cell.bin);
      const double upper = bins.UpperEdge(cell.bin, excerpt.three_digits);
      // The lowest bin holds a probability of 0, or has no lower end.
      const double lowest = spec.scale == Scale::kProbability ? lower : upper;
      const auto [judged, flagged] = excerpt.lineups.Read(cell.verdict);
      const TierSet today = FlaggedToday(spec, flagged, lower, upper);
      for (const uint8_t fold : {uint8_t{0}, uint8_t{1}}) {
        reading.evidence.steps.push_back({{lower, cell.bin == 0 ? lowest : (lower + upper) / 2},
                                          0,
                                          judged,
                                          flagged,
                                          today,
                                          fold});
        reading.unlabeled.emplace_back();
      }
    }
    AddToFolds(tallied, counted, !counted && !blocked, reading);
  }
  coverage.unblocked_only = coverage.blocked > 0 && !has_holdout;
  if (coverage.unblocked_only) reading.evidence.unseen_from = UnseenFrom(cells, bins);
  return reading;
}

}  // namespace cutoffd
