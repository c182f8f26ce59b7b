#include "core/alert/episodes.h"

#include <algorithm>

namespace cutoffd {
namespace {

constexpr size_t kMaxEpisodes = 1000;

}  // namespace

void Episodes::Update(const AlertKey& key, const Finding& finding, Time time) {
  using Level = Finding::Level;
  if (finding.level == Level::kGone) {
    if (states_.erase(key) > 0) End(key, time);
    return;
  }
  AlertState& state = states_[key];
  if (state == AlertState::kFiring) {
    if (finding.level != Level::kCalm) return;
    End(key, time);
  }
  if (finding.level != Level::kAlarm) {
    state = finding.level == Level::kTooLittleData ? AlertState::kTooLittleData : AlertState::kOk;
    return;
  }
  state = AlertState::kFiring;
  const auto ended =
      std::ranges::find_if(episodes_, [](const Episode& e) { return e.until.has_value(); });
  if (episodes_.size() >= kMaxEpisodes && ended != episodes_.end()) episodes_.erase(ended);
  episodes_.push_back({key, time, std::nullopt, finding.summary});
}

void Episodes::End(const AlertKey& key, Time time) {
  for (Episode& episode : episodes_) {
    if (!episode.until && episode.key == key) episode.until = std::max(time, episode.since);
  }
}

void Episodes::Retire(const std::function<bool(const AlertKey&)>& gone, Time time) {
  std::erase_if(states_, [&](const auto& watched) {
    if (!gone(watched.first)) return false;
    End(watched.first, time);
    return true;
  });
}

bool Episodes::IsFiring(const AlertKey& key) const {
  const auto found = states_.find(key);
  return found != states_.end() && found->second == AlertState::kFiring;
}

std::vector<AlertStatus> Episodes::Statuses() const {
  std::vector<AlertStatus> statuses;
  for (const auto& [key, state] : states_) statuses.push_back({key, state});
  return statuses;
}

}  // namespace cutoffd
