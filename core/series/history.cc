#include "core/series/history.h"

#include <algorithm>
#include <cmath>

#include "core/series/delays.h"
#include "core/series/running_time.h"
#include "core/state/tagged.h"

namespace cutoffd {
namespace {

constexpr std::string_view kRecord = "history";
constexpr size_t kMaxUnpackedCells = 400'000;  // About 30 MB.

}  // namespace

History::History(const Catalog& catalog, const StateRecords& stored)
    : catalog_(&catalog),
      traffic_("traffic", stored),
      quality_("quality", stored),
      delays_("delays", stored) {
  LoadRecord(stored, kRecord, *this);
}

void History::Save(StateChanges& changes) {
  Pack();
  SaveRecord(changes, kRecord, *this);
  for (Timeline* timeline : Timelines()) timeline->Save(changes);
}

void History::Fields(FieldVisitor& field) {
  field(1, "clock", clock_);
  field(2, "kept_from", kept_from_);
  field(3, "first_and_last_score", extent_);
  field(4, "versions", versions_.seen_);
  field(5, "label_times_by_source", label_times_);
  field(6, "blocking_unknown_until", blocking_unknown_until_);
}

void History::Configure(const MonitorSpec& spec) {
  ++revision_;
  bins_ = &Bins::For(spec.scale);
  blocking_unknown_ = spec.blocking == Blocking::kUnstated;

  traffic_windows_.clear();
  quality_windows_.clear();
  for (const WindowSpec& window : spec.traffic_windows) {
    traffic_windows_.push_back(Window::Traffic(window.length));
  }
  for (const WindowSpec& window : spec.quality_windows) {
    quality_windows_.push_back(Window::Observed(window.length));
    if (spec.maturity) quality_windows_.push_back(Window::Mature(window.length, *spec.maturity));
  }
  SetClock(clock_);
}

void History::SetClock(Time clock) {
  clock_ = clock;
  traffic_.Fit(traffic_windows_, clock);
  quality_.Fit(quality_windows_, clock);
  delays_.Fit(quality_windows_, clock);
}

std::optional<Time> History::ForgetBefore(Time time) {
  // Windows are placed as if the clock stood at the data, so that a wrong clock deletes nothing.
  for (const auto* windows : {&traffic_windows_, &quality_windows_}) {
    for (const Window& window : *windows) {
      time = std::min(time, window.At(std::min(clock_, extent_.end)).start - kDay);
    }
  }
  time = FloorTo(time, kDay);
  if (time <= kept_from_) return std::nullopt;
  kept_from_ = time;
  for (Timeline* timeline : Timelines()) timeline->DropBefore(time);
  NoteVersions();
  return time;
}

void History::Add(const Change& change) {
  const bool is_label = change.cause == Change::Cause::kLabel;
  if (is_label) {
    ++revision_;
    if (change.source >= label_times_.size()) label_times_.resize(change.source + 1);
    label_times_[change.source].Note(change.time);
  } else {
    Extend(change.time);
  }
  if (change.cause == Change::Cause::kScore && blocking_unknown_)
    blocking_unknown_until_ = std::max(blocking_unknown_until_, change.time + Duration(1));

  const auto count = [&](const Entry& entry, int sign) {
    if (!entry.score || entry.score->time < kept_from_) return;
    // What a label leaves as it was would only be taken out and put in again.
    if (!is_label) CountTraffic(entry, sign);
    if (!is_label || change.before.outcome != change.after.outcome) CountQuality(entry, sign);
    if (!entry.labels.empty()) CountDelays(entry, sign);
  };
  count(change.before, -1);
  count(change.after, 1);
}

void History::Extend(Time time) {
  if (time >= extent_.start && time <= extent_.end) return;
  extent_ = {std::min(extent_.start, time), std::max(extent_.end, time)};
  ++revision_;
}

void History::CountTraffic(const Entry& entry, int sign) {
  const Scored& scored = *entry.score;
  const Tally one{.events = sign};
  traffic_.Add(scored.time, kAllSegment, Cell{bins_->OneDigit(scored.bin), scored.verdict}.Code(),
               one);
  for (const SegmentId segment : scored.segments) {
    traffic_.Add(scored.time, segment, Cell{0, scored.verdict}.Code(), one);
  }
}

void History::CountQuality(const Entry& entry, int sign) {
  ++revision_;
  const Scored& scored = *entry.score;
  const Tally tally = sign > 0 ? Tally::Of(scored) : -Tally::Of(scored);
  const Cell fine{scored.bin, scored.verdict, scored.exposure, entry.outcome};
  Cell coarse = fine;
  coarse.bin = bins_->TwoDigits(scored.bin);
  quality_.Add(scored.time, kAllSegment, fine.Code(), tally);
  for (const SegmentId segment : scored.segments) {
    const Cell& cell = catalog_->segments.HasThreeDigits(segment) ? fine : coarse;
    quality_.Add(scored.time, segment, cell.Code(), tally);
  }
}

void History::CountDelays(const Entry& entry, int sign) {
  const Scored& scored = *entry.score;
  for (const OutcomeChange& change : OutcomeChangesOf(entry, catalog_->sources)) {
    for (const Outcome outcome : {change.from, change.to}) {
      if (outcome == Outcome::kUnlabeled) continue;
      const DelayCell cell{.bucket = DelayBucket(change.delay),
                           .source = static_cast<uint16_t>(change.source),
                           .positive = outcome == Outcome::kPositive,
                           .withdrawn = outcome == change.from,
                           .flagged = scored.verdict.flagged != 0,
                           .blocked = scored.exposure == Exposure::kBlocked};
      const Tally tally =
          Tally::Of({.weight = scored.weight,
                     .amount = std::llround(PlaceInBucket(change.delay) * kAmountUnit)});
      delays_.Add(scored.time, kAllSegment, cell.Code(), sign > 0 ? tally : -tally);
    }
  }
}

void History::NoteVersions() {
  catalog_->segments.ForEachVersion(
      [&](const std::string& name, Span seen) { versions_.Note(name, seen); });
}

void History::Pack() {
  NoteVersions();
  for (Timeline* timeline : Timelines()) timeline->Pack();
}

void History::PackIfLarge() {
  size_t cells = 0;
  for (const Timeline* timeline : Timelines()) cells += timeline->UnpackedCells();
  if (cells > kMaxUnpackedCells) Pack();
}

size_t History::PackedBytes() const {
  return traffic_.PackedBytes() + quality_.PackedBytes() + delays_.PackedBytes();
}

History::ExcerptRevision History::RevisionOf(SegmentId segment, Span span) const {
  return {quality_.Stamp(segment, span), DaysRun(segment, span)};
}

double History::DaysRun(SegmentId segment, Span span) const {
  const Span all{std::min(extent_.start, extent_.end), extent_.end};
  return cutoffd::DaysRun(traffic_, segment, span,
                          segment == kAllSegment ? all : catalog_->segments.Seen(segment), all);
}

Excerpt History::Take(SegmentId segment, Span span) const {
  Excerpt excerpt{.span = span,
                  .days = DaysRun(segment, span),
                  .three_digits = catalog_->segments.HasThreeDigits(segment),
                  .lineups = catalog_->lineups};
  for (const std::string_view runs : quality_.Histograms(segment, span)) excerpt.cells += runs;
  return excerpt;
}

}  // namespace cutoffd
