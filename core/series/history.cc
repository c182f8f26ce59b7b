#include "core/series/history.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/series/delays.h"
#include "core/state/archive.h"

namespace cutoffd {
namespace {

constexpr std::string_view kRecord = "history";
constexpr size_t kMaxUnpackedCells = 400'000;  // About 30 MB.

}  // namespace

History::History(const StateRecords& stored) : traffic_('T', stored), quality_('Q', stored) {
  const auto record = stored.find(kRecord);
  if (record == stored.end()) return;
  ByteReader in(record->second);
  clock_ = in.Instant();
  kept_from_ = in.Instant();
  extent_ = {in.Instant(), in.Instant()};
  lineups_ = Lineups(in);
  versions_ = Versions(in);
  segments_ = Segments(in);
  Restore(in, label_times_);
}

void History::Save(StateChanges& changes) {
  Pack();
  std::string record;
  ByteWriter out(record);
  for (const Time time : {clock_, kept_from_, extent_.start, extent_.end}) out.Instant(time);
  lineups_.Save(out);
  versions_.Save(out);
  segments_.Save(out);
  Archive(out, label_times_);
  changes[std::string(kRecord)] = {StateChange::Kind::kPut, std::move(record)};
  traffic_.Save(changes);
  quality_.Save(changes);
}

void History::Configure(const MonitorSpec& spec) {
  ++revision_;
  bins_ = &Bins::For(spec.scale);
  segments_.Configure(spec.segment_fields, spec.max_segment_values);
  lineups_.Configure(spec.points);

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
}

void History::ForgetBefore(Time time) {
  // Windows are placed as if the clock stood at the data, so that a wrong clock deletes nothing.
  for (const auto* windows : {&traffic_windows_, &quality_windows_}) {
    for (const Window& window : *windows) {
      time = std::min(time, window.At(std::min(clock_, extent_.end)).start - kDay);
    }
  }
  time = FloorTo(time, kDay);
  if (time <= kept_from_) return;
  kept_from_ = time;
  traffic_.DropBefore(time);
  quality_.DropBefore(time);
  segments_.NoteVersions(versions_);
  segments_.ForgetBefore(time);
}

void History::Extend(Time time) {
  if (time >= extent_.start && time <= extent_.end) return;
  extent_ = {std::min(extent_.start, time), std::max(extent_.end, time)};
  ++revision_;
}

void History::Place(Scored& scored, TierSet flagged, std::string_view attributes) {
  scored.verdict = lineups_.Write(flagged);
  for (ByteReader values(attributes); !values.Done();) {
    scored.segments.push_back(segments_.Admit(scored.segments.size(), values.Text(), scored.time));
  }
}

void History::Count(const Scored& scored, Outcome outcome, int sign) {
  if (scored.time < kept_from_) return;
  const Tally one{.events = sign};
  traffic_.Add(scored.time, kAllSegment, Cell{bins_->OneDigit(scored.bin), scored.verdict}.Code(),
               one);
  for (const SegmentId segment : scored.segments) {
    traffic_.Add(scored.time, segment, Cell{0, scored.verdict}.Code(), one);
  }
  CountQuality(scored, outcome, sign > 0 ? Tally::Of(scored) : -Tally::Of(scored));
}

void History::Relabel(const Scored& scored, Outcome from, Outcome to) {
  if (scored.time < kept_from_ || from == to) return;
  const Tally tally = Tally::Of(scored);
  CountQuality(scored, from, -tally);
  CountQuality(scored, to, tally);
}

void History::CountTurns(const Scored& scored, const OutcomeChanges& turns, int sign) {
  if (scored.time < kept_from_) return;
  for (const OutcomeChange& turn : turns) {
    for (const Outcome outcome : {turn.from, turn.to}) {
      if (outcome == Outcome::kUnlabeled) continue;
      const DelayCell cell{.bucket = DelayBucket(turn.delay),
                           .source = static_cast<uint16_t>(turn.source),
                           .positive = outcome == Outcome::kPositive,
                           .withdrawn = outcome == turn.from,
                           .flagged = scored.verdict.flagged != 0,
                           .blocked = scored.exposure == Exposure::kBlocked};
      const Tally tally =
          Tally::Of({.weight = scored.weight,
                     .amount = std::llround(PlaceInBucket(turn.delay) * kAmountUnit)});
      quality_.Add(scored.time, kDelaySegment, cell.Code(), sign > 0 ? tally : -tally);
    }
  }
}

void History::NoteLabel(uint32_t source, Time time) {
  ++revision_;
  if (source >= label_times_.size()) label_times_.resize(source + 1);
  label_times_[source].Note(time);
}

void History::CountQuality(const Scored& scored, Outcome outcome, const Tally& change) {
  ++revision_;
  const Cell fine{scored.bin, scored.verdict, scored.exposure, outcome};
  Cell coarse = fine;
  coarse.bin = bins_->TwoDigits(scored.bin);
  quality_.Add(scored.time, kAllSegment, fine.Code(), change);
  for (const SegmentId segment : scored.segments) {
    quality_.Add(scored.time, segment, (segments_.HasThreeDigits(segment) ? fine : coarse).Code(),
                 change);
  }
}

void History::Pack() {
  segments_.NoteVersions(versions_);
  traffic_.Pack();
  quality_.Pack();
}

void History::PackIfLarge() {
  if (traffic_.UnpackedCells() + quality_.UnpackedCells() > kMaxUnpackedCells) Pack();
}

uint64_t History::RevisionOf(SegmentId segment, Span span) const {
  // An excerpt's `days` depends on the first and last score, where those lie within the span.
  const bool inner = extent_.start <= span.start && extent_.end >= span.end;
  return (inner ? 2 * quality_.Stamp(segment, span) : 2 * revision_ + 1) * 2 +
         (labels_unhealthy_ ? 1 : 0);
}

Excerpt History::Take(SegmentId segment, Span span) const {
  const Time start = std::max(span.start, std::min(extent_.start, extent_.end));
  const Duration covered =
      std::max<Duration>(std::min(span.end, extent_.end) - start, std::chrono::minutes(1));
  Excerpt excerpt{.span = span,
                  .days = Seconds(covered) / Seconds(kDay),
                  .three_digits = segments_.HasThreeDigits(segment),
                  .labels_unhealthy = labels_unhealthy_,
                  .lineups = lineups_};
  for (const std::string_view runs : quality_.Histograms(segment, span)) excerpt.cells += runs;
  return excerpt;
}

}  // namespace cutoffd
