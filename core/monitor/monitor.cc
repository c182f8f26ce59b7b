#include "core/monitor/monitor.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/alert/alerts.h"
#include "core/model/flagging.h"

namespace cutoffd {
namespace {

constexpr std::string_view kRecord = "monitor";

constexpr std::array kStoredCounts = {&Counts::scores, &Counts::duplicates,
                                      &Counts::unmatched_labels, &Counts::late_labels,
                                      &Counts::missing_amounts};

Exposure ExposureOf(const Event& score, Blocking blocking) {
  // A high score does not say whether this one event was let through; the field does.
  const bool let_through =
      score.blockable ? blocking == Blocking::kByScore : blocking == Blocking::kByField;
  if (let_through && score.weight > kWeightUnit) return Exposure::kHoldout;
  return score.blockable ? Exposure::kBlocked : Exposure::kOpen;
}

}  // namespace

Monitor::Monitor(const StateRecords& stored)
    : audit_(stored),
      retention_(stored),
      history_(stored),
      alerts_(std::make_unique<Alerts>(stored)) {
  const auto record = stored.find(kRecord);
  if (record == stored.end()) return;
  ByteReader in(record->second);
  spec_.scale = in.Unsigned<Scale>();
  blocking_unknown_until_ = in.Instant();
  sources_ = Sources(in);
  for (const auto count : kStoredCounts) counts_.*count = in.Signed();
  for (auto points = in.Unsigned(); points > 0; --points) {
    const std::string name(in.Text());
    flagged_by_point_[name] = in.Signed();
  }
  for (auto topics = in.Unsigned(); topics > 0; --topics) {
    RejectionCounts& counts = counts_.rejected[std::string(in.Text())];
    const auto reasons = in.Unsigned();
    for (size_t reason = 0; reason < reasons; ++reason) counts.at(reason) = in.Signed();
  }
}

Monitor::~Monitor() = default;

void Monitor::Save(StateChanges& changes) {
  std::string record;
  ByteWriter out(record);
  out.Unsigned(static_cast<uint64_t>(spec_.scale));
  out.Instant(blocking_unknown_until_);
  sources_.Save(out);
  for (const auto count : kStoredCounts) out.Signed(counts_.*count);
  out.Unsigned(flagged_by_point_.size());
  for (const auto& [name, flagged] : flagged_by_point_) {
    out.Text(name);
    out.Signed(flagged);
  }
  out.Unsigned(counts_.rejected.size());
  for (const auto& [topic, counts] : counts_.rejected) {
    out.Text(topic);
    out.Unsigned(counts.size());
    for (const int64_t count : counts) out.Signed(count);
  }
  changes[std::string(kRecord)] = {StateChange::Kind::kPut, std::move(record)};
  alerts_->Save(changes);
  audit_.Save(changes);
  retention_.Save(changes);
  history_.Save(changes);
}

std::optional<std::string> Monitor::Conflict(const MonitorSpec& spec) const {
  if (counts_.scores > 0 && spec.scale != spec_.scale) {
    return fmt::format("`scale` was {}", Name(spec_.scale));
  }
  const Span unknown = history_.Kept({Time(), blocking_unknown_until_});
  if (unknown.start < unknown.end && spec.unlabeled == Unlabeled::kNegative &&
      spec.blocking != Blocking::kNever) {
    return "`blocked` was not set, so events that were blocked would now count as negatives";
  }
  return sources_.Conflict(spec.sources);
}

void Monitor::Configure(const MonitorSpec& spec, Time wall) {
  spec_ = spec;
  sources_.Configure(spec.sources);
  audit_.Configure(spec.points, wall);
  retention_.Configure(spec, history_.Extent().end);
  history_.Configure(spec);
  alerts_->Configure(spec_);
  flagged_by_tier_.clear();
  for (const PointSpec& point : spec.points) {
    flagged_by_tier_.push_back(&flagged_by_point_[point.name]);
  }
  reporter_ = {};
}

void Monitor::Take(const EventBatch& batch, Ledger& ledger) {
  const std::span<const Event> events = batch.Events();
  ledger.Fetch(events);
  EntryRoom room;
  for (size_t i = 0; i < events.size(); ++i) {
    const Event& event = events[i];
    Entry entry = Unpack(ledger.Find(i));
    if (event.IsScore() ? MergeScore(entry, event, batch.Attributes(i))
                        : MergeLabel(entry, event)) {
      ledger.Put(event.key, Pack(entry, room), event.time);
    }
  }
  history_.PackIfLarge();
}

bool Monitor::MergeScore(Entry& entry, const Event& event, std::string_view attributes) {
  AttributeReader reader(attributes);
  const std::string_view segment_values = reader.Texts(spec_.segment_fields.size());
  Scored scored{.time = event.time,
                .bin = Bins::For(spec_.scale).Of(event.score),
                .exposure = ExposureOf(event, spec_.blocking),
                .fingerprint = Fingerprint(event, segment_values),
                .weight = event.weight,
                .amount = event.amount};
  history_.Extend(event.time);
  if (entry.score) {
    ++counts_.duplicates;
    if (!Precedes(scored, *entry.score)) return false;
    history_.Remove(*entry.score, entry.outcome);
    history_.CountTurns(*entry.score, OutcomeChangesOf(entry, sources_), -1);
  }
  if (spec_.blocking == Blocking::kUnstated) {
    blocking_unknown_until_ = std::max(blocking_unknown_until_, event.time + Duration(1));
  }
  history_.Place(scored, FlaggingPoints(spec_.points, event.score, reader), segment_values);
  if (!entry.score) {
    ++counts_.scores;
    alerts_->CountScore(scored);
    for (const Label& label : entry.labels)
      alerts_->CountLabel(label.source, label.time, {.matched = 1});
    counts_.unmatched_labels -= std::ssize(entry.labels);
    counts_.missing_amounts += event.has_amount ? 0 : 1;
    for (size_t tier = 0; tier < flagged_by_tier_.size(); ++tier) {
      *flagged_by_tier_[tier] += unsigned{scored.verdict.flagged} >> tier & 1U;
    }
  }
  const Scored& counted = entry.score.emplace(std::move(scored));
  Resettle(entry);
  history_.Add(counted, entry.outcome);
  if (!entry.labels.empty()) history_.CountTurns(counted, OutcomeChangesOf(entry, sources_), 1);
  return true;
}

bool Monitor::MergeLabel(Entry& entry, const Event& event) {
  const Label label{sources_.IdAt(event.source), event.time, event.kind == Event::Kind::kPositive};
  const size_t held = entry.labels.size();
  const OutcomeChanges turns = OutcomeChangesOf(entry, sources_);
  if (!AddLabel(entry, label, {&sources_, spec_.horizon})) return false;
  history_.NoteLabel(label.source, label.time);
  if (entry.labels.size() > held) {
    sources_.CountLabel(label.source);
    alerts_->CountLabel(label.source, label.time, {1, entry.score ? 1 : 0});
    counts_.unmatched_labels += entry.score ? 0 : 1;
  }
  const Outcome before = entry.outcome;
  Resettle(entry);
  if (!entry.score) return true;
  history_.Relabel(*entry.score, before, entry.outcome);
  history_.CountTurns(*entry.score, turns, -1);
  history_.CountTurns(*entry.score, OutcomeChangesOf(entry, sources_), 1);
  return true;
}

void Monitor::Resettle(Entry& entry) {
  counts_.late_labels -= entry.late_labels;
  Settle(entry, {&sources_, spec_.horizon});
  counts_.late_labels += entry.late_labels;
}

void Monitor::CountRejections(std::string_view topic, Rejection reason, int64_t count) {
  auto counts = counts_.rejected.find(topic);
  if (counts == counts_.rejected.end()) {
    counts = counts_.rejected.emplace(topic, RejectionCounts{}).first;
  }
  counts->second.at(static_cast<size_t>(reason)) += count;
}

void Monitor::NoteRejection(std::optional<Time> time, bool is_label) {
  alerts_->CountRejection(time, is_label);
}

void Monitor::NoteOutage(Time wall) { alerts_->NoteOutage(wall); }

void Monitor::Judge(Time limit) { alerts_->Advance(history_, sources_, limit); }

void Monitor::Advance(Time clock, Time wall) {
  const Time before = history_.Clock();
  clock = std::min(clock, wall);
  if (clock > before || before > wall + kMaxClockSkew) history_.SetClock(clock);
}

void Monitor::Expire(Time mark) {
  retention_.Advance(mark);
  if (!retention_.ShrinksAt()) history_.ForgetBefore(mark - retention_.OfIds());
}

MonitorReport Monitor::Report(Refresh refresh) {
  history_.Pack();
  MonitorReport report = reporter_.Windows(spec_, history_, refresh);
  report.name = spec_.name;
  report.counts = counts_;
  report.counts.labels = sources_.TotalLabels();
  for (size_t place = 0; place < spec_.sources.size(); ++place) {
    report.sources.push_back({spec_.sources[place].name, sources_.Labels(sources_.IdAt(place))});
  }
  report.points = spec_.points;
  for (const WindowSpec& window : spec_.QualityWindowsByLength())
    report.quality_windows.push_back(window.name);
  report.alerts = alerts_->GetEpisodes().All();
  report.alert_statuses = alerts_->GetEpisodes().Statuses();
  for (TrafficRow& row : report.traffic) {
    for (size_t tier = 0; tier < row.points.size(); ++tier) {
      row.points[tier].band =
          alerts_->Band(row.segment, spec_.points[tier].name, row.span.end - row.span.start);
    }
  }
  for (const int64_t* flagged : flagged_by_tier_) report.flagged.push_back(*flagged);
  report.changes.assign(audit_.Changes().begin(), audit_.Changes().end());
  for (const Version& version : history_.VersionList()) {
    if (!version.previous) continue;
    report.changes.push_back(
        {version.first, std::string(kVersionField), "", *version.previous, version.name});
  }
  std::ranges::stable_sort(report.changes, {}, &AuditEntry::time);
  return report;
}

Inquiry Monitor::Ask(const Question& question) {
  history_.Pack();
  return Inquire(question, spec_, history_);
}

FlaggedHours Monitor::Hours(const std::string& segment) const { return alerts_->Hours(segment); }

}  // namespace cutoffd
