#include "core/series/ticks.h"

#include <algorithm>
#include <bit>

namespace cutoffd {
namespace {

// A score that comes later than this is a backfill, and says nothing of the present.
constexpr Duration kLatestScore = kDay;
// If the clock is held while other partitions run far ahead, ticks close without it.
constexpr size_t kMaxOpenTicks = 30 * kTicksPerDay;
// After this much silence, more of it changes nothing, and is passed over.
constexpr size_t kLongestSilence = 35 * kTicksPerDay;

}  // namespace

void Ticks::Configure(const MonitorSpec& spec, bool thresholds_changed) {
  alerts_ = &spec.alerts;
  std::vector<std::string> points;
  for (const PointSpec& point : spec.points) points.push_back(point.name);
  if (std::exchange(points_, points) == points && !thresholds_changed) return;
  for (auto& [start, counts] : open_) counts.points_changed = true;
}

void Ticks::Add(const Change& change) {
  const auto& [cause, time, source, has_amount, before, after] = change;
  if (change.AddsLabel()) CountLabel(source, time, {1, after.score ? 1 : 0});
  // A tick that has closed cannot be corrected, and the id must not count in a second one.
  if (cause != Change::Cause::kScore || (before.score && !Withdraw(*before.score))) return;
  if (TickCounts* counts = CountsAt(time, kLatestScore)) CountScore(*counts, *after.score, 1);
  if (before.score) return;
  for (const Label& early : after.labels) CountLabel(early.source, early.time, {.matched = 1});
}

TickCounts* Ticks::CountsAt(Time time, Duration latest) {
  auto& [start, counts] = last_used_;
  if (counts != nullptr && time >= start && time < start + kTick) return counts;
  if (closed_until_ && *closed_until_ - time > latest) return nullptr;
  start = std::max(FloorTo(time, kTick), closed_until_.value_or(Time()));
  return counts = &open_[start];
}

void Ticks::CountScore(TickCounts& counts, const Scored& scored, int sign) {
  // After the clock was set back or the bands were fixed, a score that is withdrawn may not be
  // where it is looked for.
  const auto add = [&](int64_t& count) { count = std::max<int64_t>(count + sign, 0); };
  const auto add_to_segment = [&](SegmentId id) {
    if (id >= counts.segments.size()) counts.segments.resize(id + 1);
    SegmentCounts& segment = counts.segments[id];
    add(segment.events);
    for (unsigned tiers = scored.verdict.flagged; tiers != 0; tiers &= tiers - 1)
      add(segment.flagged[std::countr_zero(tiers)]);
  };
  add_to_segment(kAllSegment);
  for (const SegmentId id : scored.segments) add_to_segment(id);
  if (const std::optional<size_t> band = bands_.Of(scored.bin)) {
    add(counts.bands[*band]);
  } else if (sign > 0) {
    bands_.Sample(scored.bin);
  }
}

bool Ticks::Withdraw(const Scored& scored) {
  const auto tick = open_.find(FloorTo(scored.time, kTick));
  if (tick != open_.end()) CountScore(tick->second, scored, -1);
  return tick != open_.end();
}

void Ticks::CountLabel(SourceId source, Time time, const LabelCounts& counts) {
  // However old their dates, labels that arrive show that their source is alive.
  std::vector<LabelCounts>& sources = CountsAt(time, Duration::max())->sources;
  if (source >= sources.size()) sources.resize(source + 1);
  sources[source].labels += counts.labels;
  sources[source].matched += counts.matched;
}

void Ticks::AddRejection(std::optional<Time> time, bool is_label) {
  if (!time) time = last_used_.second != nullptr ? last_used_.first : closed_until_;
  TickCounts* counts = time ? CountsAt(*time, kLatestScore) : nullptr;
  if (counts != nullptr) ++(is_label ? counts->rejected_labels : counts->rejected_scores);
}

bool Ticks::FollowClockBack(Time clock) {
  // With many open, they are ahead of the clock because they closed without it.
  if (closed_until_ <= clock + kMaxClockSkew || open_.size() >= kMaxOpenTicks / 2) return false;
  closed_until_ = FloorTo(clock, kTick);
  return true;
}

std::optional<Tick> Ticks::CloseNext(Time until) {
  const Time oldest_open = open_.empty() ? until : open_.begin()->first;
  Time start = closed_until_.value_or(oldest_open);
  if (start >= until && open_.size() <= kMaxOpenTicks) return std::nullopt;
  if (empty_in_a_row_ > kLongestSilence)
    start = std::max(start, std::min(until - kTick, oldest_open));

  Tick tick{.time = TimeOf(start)};
  const auto closed = open_.extract(start);
  if (closed) tick.counts = std::move(closed.mapped());
  empty_in_a_row_ = closed ? 0 : empty_in_a_row_ + 1;
  last_used_ = {};
  closed_until_ = tick.time.end;

  const std::optional<Time>& from = alerts_->baseline_from;
  tick.starts_baseline = from && *from < tick.time.end && baseline_from_ != from;
  if (tick.starts_baseline) {
    baseline_from_ = from;
    bands_ = {};
  }
  return tick;
}

TickTime Ticks::TimeOf(Time start) const {
  const auto within = [&](const Span& period) {
    return start >= period.start && start < period.end;
  };
  const auto local_hours = (start + alerts_->utc_offset(start)).time_since_epoch() / kHour;
  return {.end = start + kTick,
          .slot = static_cast<size_t>(local_hours + kHoursPerWeek) % kHoursPerWeek,
          .special = std::ranges::any_of(alerts_->special_periods, within),
          .blind = start < blind_until_};
}

void Ticks::Fields(FieldVisitor& field) {
  field(1, "closed_until", closed_until_);
  field(2, "open_by_start", open_);
  field(3, "drift_bands", bands_);
  field(4, "brokers_unreachable_until", blind_until_);
  field(5, "points", points_);
  field(6, "baseline_from", baseline_from_);
  field(7, "empty_in_a_row", empty_in_a_row_);
}

}  // namespace cutoffd
