#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "config/settings.h"
#include "daemon/decode/event_decoder.h"
#include "daemon/files/event_sorter.h"

namespace cutoffd {

// One monitor's events from files in any row order, to be given out by time.
class FileEvents {
 public:
  struct Rejected {
    int64_t count = 0;
    std::string first;  // Where the first one was, and what was wrong with it.
  };
  // By the topic that the file stands for, and the reason.
  using Rejections = std::map<std::pair<std::string, Rejection>, Rejected>;

  // Events after `until` are left out. `monitor` must outlive this.
  FileEvents(const MonitorSettings& monitor, Time wall, std::optional<Time> until);

  // Throws a UsageError if the file has labels but none whose value the config knows.
  void Read(const std::string& path, const Roles& roles);
  // Dates each label that has no timestamp at its score. Call it after the last Read.
  void DateLabels();

  void Visit(const EventSorter::Visitor& visit) { by_time_.Visit(visit); }
  [[nodiscard]] uint64_t Size() const { return by_time_.Size(); }
  // `until` or, without it, the time of the newest event or, without one, the wall clock.
  [[nodiscard]] Time End() const { return until_.value_or(newest_.value_or(wall_)); }
  // The time of the last score record, whether or not that is after `until`.
  [[nodiscard]] Time LastScore() const { return last_score_; }
  [[nodiscard]] Time Oldest() const { return oldest_; }
  // Rejected records of scores and of labels, by the start of the alerts' step that they fell in.
  [[nodiscard]] const std::map<Time, std::array<int64_t, 2>>& RejectedByTick() const {
    return rejected_by_tick_;
  }
  [[nodiscard]] const Rejections& GetRejections() const { return rejections_; }

 private:
  // The record's first fault, if it has one.
  std::optional<Fault> Take(const Decoded& decoded);

  const MonitorSettings* monitor_;
  Time wall_;
  std::optional<Time> until_;
  std::optional<Time> newest_;
  Time last_score_;
  Time oldest_ = kLatestTime;
  EventSorter by_time_{EventSorter::ByTime};
  // Labels without a time, and the scores after `until`, whose labels are left out with them.
  EventSorter by_id_{EventSorter::ById};
  bool has_undated_ = false;
  Rejections rejections_;
  std::map<Time, std::array<int64_t, 2>> rejected_by_tick_;
  std::optional<Time> last_;  // Of the event read last.
  int64_t labels_ = 0;
};

}  // namespace cutoffd
