#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/alert/alert.h"

namespace cutoffd {

// What a detector makes of its latest data.
struct Finding {
  enum class Level : uint8_t {
    kTooLittleData,
    kCalm,    // Clearly fine. Only this ends an episode.
    kUnsure,  // In between, so that an alert does not flap.
    kAlarm,   // Both significant and large enough.
  };

  Level level = Level::kTooLittleData;
  std::string summary;  // Of an alarm: one sentence with the figures.

  [[nodiscard]] static Finding Alarm(std::string summary) {
    return {Level::kAlarm, std::move(summary)};
  }
  [[nodiscard]] static Finding CalmIf(bool calm) { return {calm ? Level::kCalm : Level::kUnsure}; }
  // Keeps the graver of the two, or the first.
  Finding& operator|=(Finding other) {
    if (other.level > level) *this = std::move(other);
    return *this;
  }
};

// Latches every detector's findings into episodes, and remembers the last thousand.
class Episodes {
 public:
  void Update(const AlertKey& key, const Finding& finding, Time time);
  // Lists the alert, as having too little data unless more is known.
  void Watch(const AlertKey& key) { states_.try_emplace(key); }
  // Ends the episodes of these alerts, and forgets that they were watched.
  void Retire(const std::function<bool(const AlertKey&)>& gone, Time time);

  [[nodiscard]] bool IsFiring(const AlertKey& key) const;
  [[nodiscard]] std::vector<AlertStatus> Statuses() const;
  // Oldest first.
  [[nodiscard]] const std::vector<Episode>& All() const { return episodes_; }

  auto Members() { return std::tie(states_, episodes_); }

 private:
  void End(const AlertKey& key, Time time);

  std::map<AlertKey, AlertState> states_;
  std::vector<Episode> episodes_;
};

}  // namespace cutoffd
