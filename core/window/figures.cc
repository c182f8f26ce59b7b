#include "core/window/figures.h"

#include <algorithm>
#include <limits>
#include <map>

namespace cutoffd {
namespace {

// The bands of a heat map. Their edges have one digit, as the traffic timeline's bins do.
std::vector<ScoreBand> EmptyBands(Scale scale) {
  constexpr double kLowest = -std::numeric_limits<double>::infinity();
  if (scale == Scale::kProbability) {
    return {{0},   {0.0001}, {0.001}, {0.002}, {0.005}, {0.01}, {0.02}, {0.05}, {0.1}, {0.2},
            {0.3}, {0.4},    {0.5},   {0.6},   {0.7},   {0.8},  {0.9},  {0.95}, {0.99}};
  }
  if (scale == Scale::kLogit) {
    std::vector<ScoreBand> bands{{kLowest}};
    for (int logit = -10; logit <= 10; ++logit) bands.push_back({static_cast<double>(logit)});
    return bands;
  }
  return {{kLowest}, {-100}, {-10}, {-5},  {-2},  {-1},  {-0.5}, {0},   {0.1}, {0.2},
          {0.5},     {1},    {2},   {5},   {10},  {20},  {30},   {50},  {70},  {100},
          {200},     {300},  {400}, {500}, {600}, {700}, {800},  {900}, {1000}};
}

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

}  // namespace

void FillTraffic(TrafficRow& row, const MonitorSpec& spec, const History& history,
                 SegmentId segment) {
  row.points.resize(spec.points.size());
  if (segment == kAllSegment) row.bands = EmptyBands(spec.scale);
  for (const auto& [code, tally] : history.Traffic().Sum(segment, row.span)) {
    const Cell cell = Cell::FromCode(code);
    row.events += tally.events;
    const auto [judged, flagged] = history.JudgedAndFlagged(cell.verdict);
    for (size_t tier = 0; tier < row.points.size(); ++tier) {
      if ((judged & 1U << tier) != 0) row.points[tier].judged += tally.events;
      if ((flagged & 1U << tier) != 0) row.points[tier].flagged += tally.events;
    }
    if (segment == kAllSegment) {
      const double score = Bins::For(spec.scale).LowerEdge(cell.bin);
      std::prev(std::ranges::upper_bound(row.bands, score, {}, &ScoreBand::from))->events +=
          tally.events;
    }
  }
}

void FillQuality(QualityRow& row, const MonitorSpec& spec, const History& history,
                 SegmentId segment) {
  const Bins& bins = Bins::For(spec.scale);
  const bool presume = spec.unlabeled == Unlabeled::kNegative;
  const std::vector<CellTally> cells = history.Quality().Sum(segment, row.span);
  std::vector<JudgedStep> steps;
  bool has_holdout = false;
  for (const auto& [code, tally] : cells) {
    const Cell cell = Cell::FromCode(code);
    row.events += tally.events;
    has_holdout = has_holdout || cell.exposure == Exposure::kHoldout;
    if (presume && cell.exposure == Exposure::kBlocked) {
      row.blocked += tally.events;
    } else if (presume || cell.outcome != Outcome::kUnlabeled) {
      row.counted += tally.events;
      const auto [judged, flagged] = history.JudgedAndFlagged(cell.verdict);
      Step step{.threshold = bins.LowerEdge(cell.bin)};
      (cell.outcome == Outcome::kPositive ? step.positive : step.negative) = tally.ToMass();
      steps.push_back({step, judged, flagged});
    }
  }
  std::ranges::stable_sort(steps, std::greater(),
                           [](const JudgedStep& step) { return step.step.threshold; });
  row.unblocked_only = row.blocked > 0 && !has_holdout;
  row.evaluation = Evaluate(steps, spec.points, spec.scale,
                            row.unblocked_only ? UnseenFrom(cells, bins) : std::nullopt);
}

}  // namespace cutoffd
