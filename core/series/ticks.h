#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/model/change.h"
#include "core/series/tick.h"

namespace cutoffd {

// The ticks that wait to be judged. Events fall into ticks by their own time, and a tick closes
// when the clock passes its end. So a backlog, a replay and live traffic teach the same baselines.
// An event for a tick that has closed counts in the oldest one that has not.
class Ticks {
 public:
  // `spec` must last until the next call.
  void Configure(const MonitorSpec& spec, bool thresholds_changed);

  void Add(const Change& change);
  // Without a time, it counts with the event before it.
  void AddRejection(std::optional<Time> time, bool is_label);
  // Brokers have been unreachable until `wall`.
  void NoteOutage(Time wall) { blind_until_ = wall; }

  // The clock goes back only to leave a wall clock that was wrong. True if the ticks did too.
  bool FollowClockBack(Time clock);
  // Closes the oldest tick, if it ends by `until`, and hands it over.
  [[nodiscard]] std::optional<Tick> CloseNext(Time until);
  // The start of the oldest open tick. None until one has closed.
  [[nodiscard]] std::optional<Time> ClosedUntil() const { return closed_until_; }

  void Fields(FieldVisitor& field);

 private:
  // Null if the time is more than `latest` before the oldest open tick.
  [[nodiscard]] TickCounts* CountsAt(Time time, Duration latest);
  void CountScore(TickCounts& counts, const Scored& scored, int sign);
  void CountLabel(SourceId source, Time time, const LabelCounts& counts);
  // Takes a score out again. False if its tick has closed.
  [[nodiscard]] bool Withdraw(const Scored& scored);
  [[nodiscard]] TickTime TimeOf(Time start) const;

  const AlertSpec* alerts_ = nullptr;
  std::pair<Time, TickCounts*> last_used_;

  std::optional<Time> closed_until_;
  std::map<Time, TickCounts> open_;  // By their starts.
  DriftBands bands_;
  Time blind_until_;
  std::vector<std::string> points_;
  std::optional<Time> baseline_from_;  // The last that has come into force.
  size_t empty_in_a_row_ = 0;
};

}  // namespace cutoffd
