#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "config/settings.h"
#include "core/monitor/monitor.h"
#include "core/monitor/progress.h"
#include "daemon/clocks.h"
#include "daemon/store/disk_ledger.h"

namespace cutoffd {

// The offset of a monitor that has read nothing of a partition.
inline constexpr int64_t kEarliest = -2;

// Where a monitor is in a partition.
struct Bookmark {
  int64_t next = kEarliest;
  // The last record. Offsets alone cannot tell a topic from another that took its name.
  int64_t last = kEarliest;
  uint32_t last_hash = 0;

  void Fields(FieldVisitor& field) {
    field(1, "next", next);
    field(2, "last", last);
    field(3, "last_hash", last_hash);
  }
};

struct TopicPartition {
  std::string topic;
  int32_t partition = 0;

  auto operator<=>(const TopicPartition&) const = default;
  void Fields(FieldVisitor& field) {
    field(1, "topic", topic);
    field(2, "partition", partition);
  }
};

struct Bookmarks {
  std::map<TopicPartition, Bookmark> by_partition;

  void Fields(FieldVisitor& field) { field(1, "by_partition", by_partition); }
};

// Where events enter one monitor. It checks their times, batches them, and keeps the monitor, its
// ledger and its offsets in step, so that a checkpoint holds all three as of one moment.
class Intake {
 public:
  // Configure must follow.
  Intake(Database& database, const std::string& name, const StateRecords& stored);

  [[nodiscard]] std::optional<std::string> Conflict(const MonitorSettings& settings) const {
    return monitor_.Conflict(settings.spec);
  }
  // Forgets the tracks, so the source must be made anew. Nothing may be waiting to be flushed.
  void Configure(const MonitorSettings& settings, const Now& now);
  [[nodiscard]] const MonitorSettings& GetSettings() const { return settings_; }

  [[nodiscard]] Progress& Tracks() { return progress_; }
  // The reference stays valid.
  [[nodiscard]] Bookmark& BookmarkOf(const TopicPartition& partition) {
    return bookmarks_.by_partition[partition];
  }
  void SetNow(const Now& now);

  // Whether the event may look `future` only because the clock is wrong. It should then wait.
  [[nodiscard]] bool IsTooEarlyFor(const Event& event) const {
    return now_.adrift && IsFuture(event.time, now_.wall);
  }
  // Accepts the event, or gives the reason not to: `future` or `expired`.
  [[nodiscard]] std::optional<Rejection> Offer(Progress::Track track, const Event& event,
                                               std::string_view attributes);
  // Returns whether this rejection should be logged, which is once a minute for each reason.
  bool Reject(std::string_view topic, Rejection reason, int64_t count = 1);
  // These two are for the alerts; see Monitor.
  void NoteRejection(std::optional<Time> time, bool is_label);
  void NoteOutage() { monitor_.NoteOutage(now_.wall); }

  // Moves the clock and applies the accepted events.
  void Flush();
  [[nodiscard]] MonitorReport Report(Refresh refresh);
  [[nodiscard]] Inquiry Ask(const Question& question);
  [[nodiscard]] FlaggedHours Hours(const std::string& segment) const {
    return monitor_.Hours(segment);
  }

  // A checkpoint is Prepare, then committing what it gave, then Finish.
  [[nodiscard]] std::optional<SortedFile> Prepare(StateChanges& changes);
  void Finish() { ledger_.Finish(); }
  [[nodiscard]] const DiskLedger& GetLedger() const { return ledger_; }
  [[nodiscard]] const History& GetHistory() const { return monitor_.GetHistory(); }
  [[nodiscard]] Time KeptUntil() const { return monitor_.KeptUntil(); }

 private:
  MonitorSettings settings_;
  Monitor monitor_;
  DiskLedger ledger_;
  Bookmarks bookmarks_;
  Progress progress_;
  EventBatch batch_;
  Now now_;
  std::array<Uptime, kRejectionNames.size()> quiet_until_{};
};

}  // namespace cutoffd
