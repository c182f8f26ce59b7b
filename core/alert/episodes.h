#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/alert/episode.h"
#include "core/alert/finding.h"

namespace cutoffd {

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

  void Fields(FieldVisitor& field) {
    field(1, "states", states_);
    field(2, "episodes", episodes_);
  }

 private:
  void End(const AlertKey& key, Time time);

  std::map<AlertKey, AlertState> states_;
  std::vector<Episode> episodes_;
};

}  // namespace cutoffd
