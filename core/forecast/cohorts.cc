#include "core/forecast/cohorts.h"

#include <algorithm>
#include <utility>

namespace cutoffd {

namespace {

constexpr size_t kGroups = ByGroup<double>().size();

// Sums a slice's cells into rows. It does so exactly, so that no estimate depends on the order in
// which events came.
class RowSums {
 public:
  explicit RowSums(const MonitorSpec& spec)
      : bins_(&Bins::For(spec.scale)),
        skips_blocked_(spec.unlabeled == Unlabeled::kNegative),
        places_(kGroups * bins_->TwoDigitCount()) {}

  void Add(const Cell& cell, const Tally& tally) {
    if (skips_blocked_ && cell.exposure == Exposure::kBlocked) return;
    const uint8_t group = cell.verdict.flagged != 0 ? kFlagged : kUnflagged;
    uint32_t& place = places_[kGroups * bins_->TwoDigitPlace(cell.bin) + group];
    if (place == 0) {
      sums_.push_back({bins_->TwoDigits(cell.bin), group});
      place = static_cast<uint32_t>(sums_.size());
    }
    sums_[place - 1].by_outcome.at(static_cast<size_t>(cell.outcome)) += tally;
  }

  void MoveTo(Cohort& cohort) {
    cohort.rows.reserve(sums_.size());
    for (uint32_t& place : places_) {
      if (place == 0) continue;
      const auto& [bin, group, by_outcome] = sums_[std::exchange(place, 0) - 1];
      const auto& [unlabeled, negative, positive] = by_outcome;
      const ByClass<Mass> reported{positive.ToMass(), negative.ToMass()};
      const Mass events = unlabeled.ToMass() + reported[kPositives] + reported[kNegatives];
      if (events.weight <= 0) continue;
      cohort.rows.push_back({bin, group, events, reported});
      cohort.weight[group] += events.weight;
    }
    sums_.clear();
  }

 private:
  struct Sum {
    Bin bin = 0;
    uint8_t group = 0;
    std::array<Tally, 3> by_outcome{};
  };

  const Bins* bins_;
  bool skips_blocked_;
  std::vector<uint32_t> places_;  // By bin and group: 1 + the index in `sums_`, or 0.
  std::vector<Sum> sums_;
};

}  // namespace

std::vector<Cohort> ReadCohorts(const MonitorSpec& spec, const History& history, SegmentId segment,
                                Span span, std::vector<Cohort> known) {
  const Span extent = history.Extent();
  RowSums sums(spec);
  std::vector<Cohort> cohorts;
  for (const auto& [slice, runs] : history.Quality().BySlice(segment, span)) {
    Cohort& cohort = cohorts.emplace_back(
        Cohort{.slice = slice, .stamp = history.Quality().Stamp(segment, slice)});
    const auto same = std::ranges::lower_bound(known, slice.start, {},
                                               [](const Cohort& c) { return c.slice.start; });
    if (same != known.end() && same->slice == slice && same->stamp == cohort.stamp) {
      cohort = std::move(*same);
    } else {
      ForEachPacked(
          runs, [&](uint64_t code, const Tally& tally) { sums.Add(Cell::FromCode(code), tally); });
      sums.MoveTo(cohort);
    }
    cohort.scored = {std::max(slice.start, extent.start), std::min(slice.end, extent.end)};
    if (cohorts.back().rows.empty()) cohorts.pop_back();
  }
  return cohorts;
}

}  // namespace cutoffd
