#include "core/window/history.h"

#include <algorithm>
#include <utility>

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
  lineups_.resize(in.Unsigned());
  for (auto& lineup : lineups_) lineup = in.Texts<std::vector<std::string>>();
  segments_ = Segments(in);
}

void History::Save(StateChanges& changes) {
  std::string record;
  ByteWriter out(record);
  for (const Time time : {clock_, kept_from_, extent_.start, extent_.end}) out.Instant(time);
  out.Unsigned(lineups_.size());
  for (const auto& lineup : lineups_) out.Texts(lineup);
  segments_.Save(out);
  changes[std::string(kRecord)] = {StateChange::Kind::kPut, std::move(record)};
  traffic_.Save(changes);
  quality_.Save(changes);
}

void History::Configure(const MonitorSpec& spec) {
  ++revision_;
  bins_ = &Bins::For(spec.scale);
  segments_.Configure(spec.segment_fields, spec.max_segment_values);

  std::vector<std::string> names;
  thresholds_.clear();
  for (const PointSpec& point : spec.points) {
    names.push_back(point.name);
    thresholds_.push_back(point.threshold);
  }
  const auto lineup = std::ranges::find(lineups_, names) - lineups_.begin();
  Invariant(std::in_range<uint16_t>(lineup), "lineups fit their number");
  if (lineup == std::ssize(lineups_)) lineups_.push_back(names);
  lineup_ = static_cast<uint16_t>(lineup);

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
  segments_.ForgetBefore(time);
}

void History::Place(Scored& scored, double score, std::string_view segment_values) {
  unsigned flagged = 0;
  for (size_t tier = 0; tier < thresholds_.size(); ++tier) {
    flagged |= (score >= thresholds_[tier] ? 1U : 0U) << tier;
  }
  scored.verdict = {lineup_, static_cast<TierSet>(flagged)};
  for (ByteReader values(segment_values); !values.Done();) {
    scored.segments.push_back(segments_.Admit(scored.segments.size(), values.Text(), scored.time));
  }
  extent_ = {std::min(extent_.start, scored.time), std::max(extent_.end, scored.time)};
}

void History::Count(const Scored& scored, Outcome outcome, int sign) {
  if (scored.time < kept_from_) return;
  const Tally one{.events = sign};
  traffic_.Add(scored.time, kAllSegment, {bins_->OneDigit(scored.bin), scored.verdict}, one);
  for (const SegmentId segment : scored.segments) {
    traffic_.Add(scored.time, segment, {0, scored.verdict}, one);
  }
  CountQuality(scored, outcome, sign > 0 ? Tally::Of(scored) : -Tally::Of(scored));
}

void History::Relabel(const Scored& scored, Outcome from, Outcome to) {
  if (scored.time < kept_from_ || from == to) return;
  const Tally tally = Tally::Of(scored);
  CountQuality(scored, from, -tally);
  CountQuality(scored, to, tally);
}

void History::CountQuality(const Scored& scored, Outcome outcome, const Tally& change) {
  ++revision_;
  Cell cell{scored.bin, scored.verdict, scored.exposure, outcome};
  quality_.Add(scored.time, kAllSegment, cell, change);
  cell.bin = bins_->TwoDigits(scored.bin);
  for (const SegmentId segment : scored.segments) quality_.Add(scored.time, segment, cell, change);
}

void History::Pack() {
  traffic_.Pack();
  quality_.Pack();
}

void History::PackIfLarge() {
  if (traffic_.UnpackedCells() + quality_.UnpackedCells() > kMaxUnpackedCells) Pack();
}

std::pair<TierSet, TierSet> History::JudgedAndFlagged(Verdict verdict) const {
  const std::vector<std::string>& now = lineups_[lineup_];
  if (verdict.lineup == lineup_) return {(1U << now.size()) - 1, verdict.flagged};
  const std::vector<std::string>& then = lineups_[verdict.lineup];
  unsigned judged = 0;
  unsigned flagged = 0;
  for (size_t tier = 0; tier < now.size(); ++tier) {
    const auto place = static_cast<size_t>(std::ranges::find(then, now[tier]) - then.begin());
    if (place == then.size()) continue;
    judged |= 1U << tier;
    flagged |= (unsigned{verdict.flagged} >> place & 1U) << tier;
  }
  return {judged, flagged};
}

}  // namespace cutoffd
