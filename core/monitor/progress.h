#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/time.h"

namespace cutoffd {

// How far in event time a monitor has read each of its partitions, and the two times that follow
// from that: the clock, which windows end at, and the expiry mark, behind which data is let go.
// Positions are medians, so that one odd timestamp moves neither.
class Progress {
 public:
  using Track = size_t;  // One partition.

  // A new track has a backlog until it is said not to.
  Track AddTrack(bool carries_scores);
  void SetBacklog(Track track, bool backlog) { tracks_[track].backlog = backlog; }
  // A track that has no backlog, and has had no event for some minutes, stops holding the mark.
  void SetUptime(Uptime now) { now_ = now; }

  // Notes an event. False if it is more than `horizon` behind the other data.
  [[nodiscard]] bool Admit(Track track, Time time, Duration horizon) {
    Recent& recent = tracks_[track];
    recent.active_at = now_;
    const bool behind = time < recent.newest - horizon && recent.seen > 1 &&
                        time < Oldest(1).value_or(time) - horizon;
    // A run of such events must not become the other data, unless there is too little else to go
    // by.
    if (behind && recent.seen >= kRecentEvents) return false;
    recent.times[recent.seen++ % kRecentEvents] = time;
    if (time > recent.newest) std::tie(recent.newest, recent.advanced_at) = std::pair(time, now_);
    return !behind;
  }

  // None before the track's first event.
  [[nodiscard]] std::optional<Time> Position(Track track) const;
  [[nodiscard]] bool CaughtUp() const;

  // The oldest position among the score tracks with a backlog, or `wall` if none has one.
  // None while such a track has no position, or there are no tracks.
  [[nodiscard]] std::optional<Time> Clock(Time wall) const;
  // How far the score tracks that are delivering just now have got. History that is loaded into a
  // topic that was up to date is behind the clock, and the alerts must wait for it.
  [[nodiscard]] Time Delivered() const;
  // The oldest position among the active tracks, if it is known and rests on enough events.
  [[nodiscard]] std::optional<Time> ExpiryMark() const;

 private:
  static constexpr size_t kRecentEvents = 31;

  struct Recent {
    bool carries_scores = false;
    bool backlog = true;
    uint64_t seen = 0;
    std::array<Time, kRecentEvents> times{};
    Time newest;
    Uptime active_at;
    Uptime advanced_at;  // When `newest` last rose.
  };

  [[nodiscard]] std::optional<Time> Oldest(uint64_t least_events) const;

  std::vector<Recent> tracks_;
  Uptime now_;
};

}  // namespace cutoffd
