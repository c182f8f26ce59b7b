#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/model/catalog.h"
#include "core/model/change.h"
#include "core/series/excerpt.h"
#include "core/series/label_times.h"
#include "core/series/timeline.h"
#include "core/series/versions.h"

namespace cutoffd {

// What a monitor has counted, by the time it was scored. It knows nothing of ids.
class History {
 public:
  // `catalog` must outlive this.
  History(const Catalog& catalog, const StateRecords& stored);
  // Lists what has changed since the last call.
  void Save(StateChanges& changes);
  void Fields(FieldVisitor& field);

  // Must come before anything is added.
  void Configure(const MonitorSpec& spec);
  // The caller keeps the clock from going back; if it does, windows cover whole slices only.
  void SetClock(Time clock);
  // Drops the days before `time` that no window covers. Gives the oldest day left, if that has
  // moved.
  std::optional<Time> ForgetBefore(Time time);

  void Add(const Change& change);
  // Packs what was added, which the timelines show only then.
  void Pack();
  // Packs, if enough was added to matter for memory.
  void PackIfLarge();
  [[nodiscard]] size_t PackedBytes() const;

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
  // The days of the span in which the segment ran and had traffic.
  [[nodiscard]] double DaysRun(SegmentId segment, Span span) const;

  [[nodiscard]] const Lineups& LineupTable() const { return catalog_->lineups; }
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
  struct ExcerptRevision {
    uint64_t cells = 0;
    double days = 0;

    bool operator==(const ExcerptRevision&) const = default;
  };
  [[nodiscard]] ExcerptRevision RevisionOf(SegmentId segment, Span span) const;
  // Up to here, scores were taken in without a `blocked` rule.
  [[nodiscard]] Time BlockingUnknownUntil() const { return blocking_unknown_until_; }
  [[nodiscard]] const Sources& SourceTable() const { return catalog_->sources; }
  [[nodiscard]] const Segments& SegmentTable() const { return catalog_->segments; }
  // Events by verdict and, for `all`, by one-digit bin.
  [[nodiscard]] const Timeline& Traffic() const { return traffic_; }
  // Whole cells, with bins of three digits or two, as the segment has.
  [[nodiscard]] const Timeline& Quality() const { return quality_; }
  // DelayCells, for `all` alone. None of its slices is wider than that of Quality.
  [[nodiscard]] const Timeline& Delays() const { return delays_; }

 private:
  // Notes the time of a score, even one that does not count, so that order cannot matter.
  void Extend(Time time);
  // These take an entry that has a score, and add it or, with a sign of -1, take it out.
  void CountTraffic(const Entry& entry, int sign);
  void CountQuality(const Entry& entry, int sign);
  void CountDelays(const Entry& entry, int sign);
  void NoteVersions();
  [[nodiscard]] std::array<Timeline*, 3> Timelines() { return {&traffic_, &quality_, &delays_}; }

  const Catalog* catalog_;
  const Bins* bins_ = nullptr;
  std::vector<Window> traffic_windows_;
  std::vector<Window> quality_windows_;
  uint64_t revision_ = 0;
  bool blocking_unknown_ = false;

  Time clock_;
  Time kept_from_;
  Span extent_{Time::max(), Time()};
  Time blocking_unknown_until_;
  Versions versions_;
  std::vector<LabelTimes> label_times_;
  Timeline traffic_;
  Timeline quality_;
  Timeline delays_;
};

}  // namespace cutoffd
