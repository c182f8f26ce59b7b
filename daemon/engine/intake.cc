#include "daemon/engine/intake.h"

#include "core/state/tagged.h"
#include "daemon/log.h"

namespace cutoffd {
namespace {

constexpr std::string_view kOffsetsRecord = "offsets";
constexpr size_t kBatchEvents = 4096;

}  // namespace

Intake::Intake(Database& database, const std::string& name, const StateRecords& stored)
    : monitor_(stored), ledger_(database, name, stored) {
  LoadRecord(stored, kOffsetsRecord, bookmarks_);
}

void Intake::Configure(const MonitorSettings& settings, const Now& now) {
  Invariant(batch_.Events().empty(), "events are applied under the config that decoded them");
  settings_ = settings;
  monitor_.Configure(settings.spec, now.wall);
  if (const auto time = monitor_.GetRetention().ShrinksAt();
      time && GetHistory().Extent().end != Time()) {
    log::Warning(
        "monitor '{}' needs less history than it did. The rest is deleted once its data reaches "
        "{}, unless the change is undone",
        settings.spec.name, FormatTime(*time));
  }
  progress_ = {};
  SetNow(now);
}

void Intake::SetNow(const Now& now) {
  now_ = now;
  progress_.SetUptime(now.uptime);
}

std::optional<Rejection> Intake::Offer(Progress::Track track, const Event& event,
                                       std::string_view attributes) {
  if (IsFuture(event.time, now_.Latest())) return Rejection::kFuture;

  // Before CompleteFrom, a repeat of a forgotten id could not be told from a new one.
  if (!progress_.Admit(track, event.time, settings_.spec.horizon) ||
      event.time < ledger_.CompleteFrom()) {
    return Rejection::kExpired;
  }
  batch_.Add(event, attributes);
  if (batch_.Events().size() == kBatchEvents) Flush();
  return std::nullopt;
}

bool Intake::Reject(std::string_view topic, Rejection reason, int64_t count) {
  monitor_.CountRejections(topic, reason, count);
  Uptime& quiet_until = quiet_until_.at(static_cast<size_t>(reason));
  if (now_.uptime < quiet_until) return false;
  quiet_until = now_.uptime + std::chrono::minutes(1);
  return true;
}

void Intake::Flush() {
  // The clock first, so that a backlog goes straight into slices of the width it will keep.
  if (const auto clock = progress_.Clock(now_.wall)) monitor_.Advance(*clock, now_.wall);
  if (!batch_.Events().empty()) monitor_.Take(batch_, ledger_);
  batch_.Clear();
  monitor_.Judge(progress_.Delivered());
}

void Intake::NoteRejection(std::optional<Time> time, bool is_label) {
  if (time && IsFuture(*time, now_.wall)) time.reset();
  if (!time && !batch_.Events().empty()) time = batch_.Events().back().time;
  monitor_.NoteRejection(time, is_label);
}

MonitorReport Intake::Report(Refresh refresh) {
  Flush();
  MonitorReport report = monitor_.Report(refresh);
  report.caught_up = progress_.CaughtUp();
  // Counters start at 0, so that the first rejection shows as an increase.
  for (const StreamSettings* stream : settings_.Streams())
    report.counts.rejected.try_emplace(stream->topic);
  return report;
}

Inquiry Intake::Ask(const Question& question) {
  Flush();
  return monitor_.Ask(question);
}

std::optional<SortedFile> Intake::Prepare(StateChanges& changes) {
  Flush();
  const std::optional<Time> mark = progress_.ExpiryMark();
  if (mark) monitor_.Expire(*mark);
  monitor_.Save(changes);
  SaveRecord(changes, kOffsetsRecord, bookmarks_);
  return ledger_.Prepare(mark, monitor_.GetRetention().OfIds(), changes);
}

}  // namespace cutoffd
