#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/analysis/what_if.h"
#include "core/join/ledger.h"
#include "core/monitor/retention.h"
#include "core/report/reporter.h"
#include "core/series/series.h"

namespace cutoffd {

class Alerts;

// One model's parts, wired together: the join feeds the series, and the detectors and the report
// read those. Not thread-safe.
class Monitor {
 public:
  // Takes up where `stored` left off. Configure must follow.
  explicit Monitor(const StateRecords& stored);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();
  // Lists what has changed since the last call. To be stored atomically with the ledger.
  void Save(StateChanges& changes);

  // How `spec` would change the meaning of what is stored, if it would.
  [[nodiscard]] std::optional<std::string> Conflict(const MonitorSpec& spec) const;
  // `spec` must have no conflict.
  void Configure(const MonitorSpec& spec, Time wall);
  [[nodiscard]] const History& GetHistory() const { return series_.history; }

  // `ledger` may be any shard, if the events are all of its ids.
  // Times must lie between 1970 and kLatestTime.
  void Take(const EventBatch& batch, Ledger& ledger);
  void CountRejections(std::string_view topic, Rejection reason, int64_t count);

  // A rejected record, for the alerts. Without a time, it counts with the event before it.
  void NoteRejection(std::optional<Time> time, bool is_label);
  // Brokers have been unreachable until `wall`, so silence until then is no fault of the model's.
  void NoteOutage(Time wall);
  // Runs the detectors up to the clock or `limit`. The events up to there must have been taken.
  void Judge(Time limit);

  // Moves the clock forward to `clock`. It goes back only to leave a wall clock that was wrong.
  void Advance(Time clock, Time wall);
  [[nodiscard]] const Retention& GetRetention() const { return retention_; }
  // Lets go of the days that neither a label nor a window can reach any more.
  void Expire(Time mark);
  // The expiry mark at which nothing stored would be left.
  [[nodiscard]] Time KeptUntil() const {
    return GetHistory().Extent().end + retention_.OfAnything();
  }

  [[nodiscard]] MonitorReport Report(Refresh refresh);
  // Throws BadQuestion.
  [[nodiscard]] Inquiry Ask(const Question& question);
  [[nodiscard]] FlaggedHours Hours(const std::string& segment) const;

 private:
  MonitorSpec spec_;
  Catalog catalog_;
  Series series_;
  Audit audit_;
  bool has_had_config_ = false;
  bool config_saved_ = true;
  Retention retention_;
  Reporter reporter_;
  std::unique_ptr<Alerts> alerts_;
};

}  // namespace cutoffd
