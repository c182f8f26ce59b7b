#include "core/monitor/monitor.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/alert/alerts.h"
#include "core/alert/flagged_rate_shift.h"
#include "core/join/join.h"
#include "core/report/sections.h"
#include "core/state/tagged.h"

namespace cutoffd {
namespace {

constexpr std::string_view kCatalogRecord = "catalog";
constexpr std::string_view kAuditRecord = "audit";
constexpr std::string_view kRetentionRecord = "retention";

}  // namespace

Monitor::Monitor(const StateRecords& stored)
    : series_(catalog_, stored),
      has_had_config_(LoadRecord(stored, kAuditRecord, audit_)),
      alerts_(std::make_unique<Alerts>(stored)) {
  LoadRecord(stored, kCatalogRecord, catalog_);
  LoadRecord(stored, kRetentionRecord, retention_);
}

Monitor::~Monitor() = default;

void Monitor::Save(StateChanges& changes) {
  SaveRecord(changes, kCatalogRecord, catalog_);
  SaveRecord(changes, kRetentionRecord, retention_);
  if (!std::exchange(config_saved_, true)) SaveRecord(changes, kAuditRecord, audit_);
  series_.Save(changes);
  alerts_->Save(changes);
}

std::optional<std::string> Monitor::Conflict(const MonitorSpec& spec) const {
  if (series_.totals.GetCounts().scores > 0 && spec.scale != catalog_.scale) {
    return fmt::format("`scale` was {}", Name(catalog_.scale));
  }
  const Span unknown = GetHistory().Kept({Time(), GetHistory().BlockingUnknownUntil()});
  if (unknown.start < unknown.end && spec.unlabeled == Unlabeled::kNegative &&
      spec.blocking != Blocking::kNever) {
    return "`blocked` was not set, so events that were blocked would now count as negatives";
  }
  return catalog_.sources.Conflict(spec.sources, series_.totals.LabelsBySource());
}

void Monitor::Configure(const MonitorSpec& spec, Time wall) {
  spec_ = spec;
  const std::vector<std::string> new_thresholds =
      audit_.Configure(spec_.points, !std::exchange(has_had_config_, true), wall);
  config_saved_ = false;
  catalog_.Configure(spec_);
  retention_.Configure(spec_, GetHistory().Extent().end);
  series_.Configure(spec_, !new_thresholds.empty());
  alerts_->Configure(spec_, new_thresholds, series_.ticks.ClosedUntil().value_or(Time()));
  reporter_ = {};
}

void Monitor::Take(const EventBatch& batch, Ledger& ledger) {
  Join(batch, spec_, catalog_, ledger, [&](const Change& change) { series_.Add(change); });
  series_.history.PackIfLarge();
}

void Monitor::CountRejections(std::string_view topic, Rejection reason, int64_t count) {
  series_.totals.AddRejections(topic, reason, count);
}

void Monitor::NoteRejection(std::optional<Time> time, bool is_label) {
  series_.ticks.AddRejection(time, is_label);
}

void Monitor::NoteOutage(Time wall) { series_.ticks.NoteOutage(wall); }

void Monitor::Judge(Time limit) {
  History& history = series_.history;
  Ticks& ticks = series_.ticks;
  if (ticks.FollowClockBack(history.Clock())) alerts_->SetBack(ticks.ClosedUntil().value());

  const Time until = FloorTo(std::min(history.Clock(), limit), kTick);
  std::vector<SegmentName> segments;
  while (const std::optional<Tick> tick = series_.CloseTick(until)) {
    if (segments.empty()) segments = catalog_.segments.List();
    alerts_->JudgeTick(*tick, history, series_.volume, segments);
  }
  if (!ticks.ClosedUntil() || !alerts_->IsLookDue(until)) return;
  history.Pack();
  alerts_->Look(history, until);
}

void Monitor::Advance(Time clock, Time wall) {
  const Time before = GetHistory().Clock();
  clock = std::min(clock, wall);
  if (clock > before || before > wall + kMaxClockSkew) series_.history.SetClock(clock);
}

void Monitor::Expire(Time mark) {
  retention_.Advance(mark);
  if (retention_.ShrinksAt()) return;
  if (const auto kept_from = series_.history.ForgetBefore(mark - retention_.OfIds()))
    catalog_.segments.ForgetBefore(*kept_from);
}

MonitorReport Monitor::Report(Refresh refresh) {
  series_.history.Pack();
  MonitorReport report =
      reporter_.Windows(spec_, GetHistory(), alerts_->AreLabelsUnhealthy(), refresh);
  AddTotals(report, spec_, catalog_.sources, series_.totals);
  AddAlerts(report, spec_, *alerts_);
  AddChanges(report, audit_, GetHistory());
  return report;
}

Inquiry Monitor::Ask(const Question& question) {
  series_.history.Pack();
  Inquiry inquiry = Inquire(question, spec_, GetHistory());
  inquiry.excerpt.labels_unhealthy = alerts_->AreLabelsUnhealthy();
  return inquiry;
}

FlaggedHours Monitor::Hours(const std::string& segment) const {
  return FlaggedByHour(spec_, *alerts_, segment);
}

}  // namespace cutoffd
