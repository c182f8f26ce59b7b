#include "core/monitor/progress.h"

namespace cutoffd {
namespace {

constexpr auto kActiveFor = std::chrono::minutes(10);
constexpr auto kDeliveringFor = std::chrono::seconds(3);
constexpr uint64_t kEventsToDelete = 9;

}  // namespace

Progress::Track Progress::AddTrack(bool carries_scores) {
  tracks_.push_back({.carries_scores = carries_scores});
  return tracks_.size() - 1;
}

std::optional<Time> Progress::Position(Track track) const {
  const Recent& recent = tracks_[track];
  if (recent.seen == 0) return std::nullopt;
  auto times = recent.times;
  const auto count = static_cast<ptrdiff_t>(std::min<uint64_t>(recent.seen, kRecentEvents));
  std::nth_element(times.begin(), times.begin() + (count - 1) / 2, times.begin() + count);
  return times.at((count - 1) / 2);
}

bool Progress::CaughtUp() const { return std::ranges::none_of(tracks_, &Recent::backlog); }

std::optional<Time> Progress::Clock(Time wall) const {
  if (tracks_.empty()) return std::nullopt;
  Time clock = wall;
  for (Track track = 0; track < tracks_.size(); ++track) {
    if (!tracks_[track].carries_scores || !tracks_[track].backlog) continue;
    const std::optional<Time> position = Position(track);
    if (!position) return std::nullopt;
    clock = std::min(clock, *position);
  }
  return clock;
}

Time Progress::Delivered() const {
  Time oldest = Time::max();
  for (const Recent& recent : tracks_) {
    if (recent.carries_scores && recent.seen > 0 && now_ - recent.advanced_at < kDeliveringFor)
      oldest = std::min(oldest, recent.newest);
  }
  return oldest;
}

std::optional<Time> Progress::ExpiryMark() const { return Oldest(kEventsToDelete); }

std::optional<Time> Progress::Oldest(uint64_t least_events) const {
  Time oldest = Time::max();
  uint64_t events = 0;
  for (Track track = 0; track < tracks_.size(); ++track) {
    const Recent& recent = tracks_[track];
    if (!recent.backlog && (recent.seen == 0 || now_ - recent.active_at > kActiveFor)) continue;
    const std::optional<Time> position = Position(track);
    if (!position) return std::nullopt;
    oldest = std::min(oldest, *position);
    events += recent.seen;
  }
  return events >= least_events ? std::optional(oldest) : std::nullopt;
}

}  // namespace cutoffd
