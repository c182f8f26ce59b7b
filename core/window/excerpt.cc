#include "core/window/excerpt.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/window/cells.h"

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

void AddFolds(JudgedStep whole, const CellTally& cell, bool counted, Reading& reading) {
  const Mass mass = cell.tally.ToMass();
  const auto events = static_cast<double>(cell.tally.events);
  const auto heads = static_cast<double>(Heads(cell.code, cell.tally.events));
  // Multiplying first keeps whole counts whole.
  const auto part = [&](double share) {
    return Mass{mass.weight * share / events, mass.square * share / events,
                mass.amount * share / events};
  };
  const bool positive = Cell::FromCode(cell.code).outcome == Outcome::kPositive;
  for (const double share : {heads, events - heads}) {
    whole.events = share;
    (positive ? whole.step.positive : whole.step.negative) = counted ? part(share) : Mass();
    if (share > 0) {
      reading.evidence.steps.push_back(whole);
      reading.unlabeled.push_back(counted ? Mass() : part(share));
    }

    ++whole.fold;
  }
}

}  // namespace

Reading Read(const Excerpt& excerpt, const MonitorSpec& spec) {
  const Bins& bins = Bins::For(spec.scale);
  const bool presume = spec.unlabeled == Unlabeled::kNegative;
  std::vector<CellTally> cells = SumPacked(std::array{std::string_view(excerpt.cells)});
  std::ranges::stable_sort(cells, std::greater(),
                           [](const CellTally& cell) { return Cell::FromCode(cell.code).bin; });

  Reading reading{
      .evidence = {.scale = spec.scale,
                   .folds = 2,
                   .days = excerpt.days,
                   .distrust = excerpt.labels_unhealthy ? "A label source is unhealthy." : ""}};
  Coverage& coverage = reading.coverage;
  bool has_holdout = false;
  for (const CellTally& tallied : cells) {
    const Cell cell = Cell::FromCode(tallied.code);
    const bool blocked = presume && cell.exposure == Exposure::kBlocked;
    const bool counted = !blocked && (presume || cell.outcome != Outcome::kUnlabeled);
    coverage.events += tallied.tally.events;
    coverage.blocked += blocked ? tallied.tally.events : 0;
    coverage.counted += counted ? tallied.tally.events : 0;
    has_holdout = has_holdout || cell.exposure == Exposure::kHoldout;

    const double lower = bins.LowerEdge(cell.bin);
    const double upper = bins.UpperEdge(cell.bin, excerpt.three_digits);
    // The lowest bin holds a probability of 0, or has no lower end.
    const double lowest = spec.scale == Scale::kProbability ? lower : upper;
    const auto [judged, flagged] = excerpt.lineups.Read(cell.verdict);
    AddFolds({.step = {lower, cell.bin == 0 ? lowest : (lower + upper) / 2},
              .judged = judged,
              .flagged = flagged,
              .flagged_today = FlaggedToday(spec, flagged, lower, upper)},
             tallied, counted, reading);
  }
  coverage.unblocked_only = coverage.blocked > 0 && !has_holdout;
  if (coverage.unblocked_only) reading.evidence.unseen_from = UnseenFrom(cells, bins);
  return reading;
}

}  // namespace cutoffd
