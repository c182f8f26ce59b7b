#include "core/forecast/cohorts.h"

#include <algorithm>

namespace cutoffd {

std::vector<Cohort> ReadCohorts(const MonitorSpec& spec, const History& history, SegmentId segment,
                                Span span) {
  const Bins& bins = Bins::For(spec.scale);
  const Span extent = history.Extent();
  std::vector<Cohort> cohorts;
  for (const auto& [slice, runs] : history.Quality().BySlice(segment, span)) {
    Cohort& cohort = cohorts.emplace_back(
        Cohort{slice, {std::max(slice.start, extent.start), std::min(slice.end, extent.end)}});
    ForEachPacked(runs, [&](uint64_t code, const Tally& tally) {
      const Cell cell = Cell::FromCode(code);
      if (spec.unlabeled == Unlabeled::kNegative && cell.exposure == Exposure::kBlocked) return;
      const Bin bin = bins.TwoDigits(cell.bin);
      const uint8_t group = cell.verdict.flagged != 0 ? kFlagged : kUnflagged;
      if (cohort.rows.empty() || cohort.rows.back().bin != bin ||
          cohort.rows.back().group != group) {
        cohort.rows.push_back({bin, group});
      }
      const Mass mass = tally.ToMass();
      cohort.weight[group] += mass.weight;
      cohort.rows.back().events += mass;
      if (cell.outcome == Outcome::kUnlabeled) return;
      cohort.rows.back().reported[cell.outcome == Outcome::kPositive ? kPositives : kNegatives] +=
          mass;
    });
  }
  return cohorts;
}

}  // namespace cutoffd
