#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/model/lineups.h"
#include "core/model/segments.h"
#include "core/model/spec.h"
#include "core/series/excerpt.h"
#include "core/series/label_times.h"
#include "core/series/timeline.h"
#include "core/state/records.h"

namespace cutoffd {

// What a monitor has counted, by the time it was scored. It knows nothing of ids.
class History {
 public:
  explicit History(const StateRecords& stored);
  // Lists what has changed since the last call.
  void Save(StateChanges& changes);

  // Must come before anything is added.
  void Configure(const MonitorSpec& spec);
  // The caller keeps the clock from going back; if it does, windows cover whole slices only.
  void SetClock(Time clock);
  // Drops the days before `time` that no window covers.
  void ForgetBefore(Time time);

  // Notes the time of a score, even one that does not count, so that order cannot matter.
  void Extend(Time time);
  // Gives a score that is about to be added its verdict and segments.
  void Place(Scored& scored, TierSet flagged, std::string_view attributes);
  void Add(const Scored& scored, Outcome outcome) { Count(scored, outcome, 1); }
  void Remove(const Scored& scored, Outcome outcome) { Count(scored, outcome, -1); }
  void Relabel(const Scored& scored, Outcome from, Outcome to);
  void CountTurns(const Scored& scored, const OutcomeChanges& turns, int sign);
  void NoteLabel(uint32_t source, Time time);
  // Excerpts pass this on, so that no threshold is recommended from them.
  void SetLabelsUnhealthy(bool unhealthy) {
    revision_ += std::exchange(labels_unhealthy_, unhealthy) != unhealthy ? 1 : 0;
  }
  // Packs what was added, which the timelines show only then.
  void Pack();
  // Packs, if enough was added to matter for memory.
  void PackIfLarge();

  // Where a quality window lies. It never reaches back into days that were deleted.
  [[nodiscard]] Span Locate(const Window& window) const {
    return Kept(quality_.Locate(window, clock_));
  }
  // The part of a span that has not been deleted.
  [[nodiscard]] Span Kept(Span span) const {
    return {std::min(std::max(span.start, kept_from_), span.end), span.end};
  }
  // `span` must come from Locate, or the quality timeline's Widen.
  [[nodiscard]] Excerpt Take(SegmentId segment, Span span) const;

  [[nodiscard]] const Lineups& LineupTable() const { return lineups_; }
  // As of the last Pack.
  [[nodiscard]] std::vector<Version> VersionList() const { return versions_.List(); }

  // By SourceId.
  [[nodiscard]] std::span<const LabelTimes> LabelTimesOfSources() const { return label_times_; }
  [[nodiscard]] Time Clock() const { return clock_; }
  // The span of the scores ever seen. It starts after its end if there were none.
  [[nodiscard]] Span Extent() const { return extent_; }
  // Changes whenever the counts or their meaning do.
  [[nodiscard]] uint64_t Revision() const { return revision_; }
  // The same, for what Take gives.
  [[nodiscard]] uint64_t RevisionOf(SegmentId segment, Span span) const;
  [[nodiscard]] const Segments& SegmentTable() const { return segments_; }
  // Events by verdict and, for `all`, by one-digit bin.
  [[nodiscard]] const Timeline& Traffic() const { return traffic_; }
  // Whole cells, with bins of three digits or two, as the segment has.
  [[nodiscard]] const Timeline& Quality() const { return quality_; }

 private:
  void Count(const Scored& scored, Outcome outcome, int sign);
  void CountQuality(const Scored& scored, Outcome outcome, const Tally& change);

  const Bins* bins_ = nullptr;
  std::vector<Window> traffic_windows_;
  std::vector<Window> quality_windows_;
  uint64_t revision_ = 0;
  bool labels_unhealthy_ = false;

  Time clock_;
  Time kept_from_;
  Span extent_{Time::max(), Time()};
  Lineups lineups_;
  Versions versions_;
  Segments segments_;
  std::vector<LabelTimes> label_times_;
  Timeline traffic_;
  Timeline quality_;
};

}  // namespace cutoffd
