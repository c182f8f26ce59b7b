#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "config/settings.h"
#include "daemon/engine/intake.h"
#include "daemon/store/store.h"

namespace cutoffd {

// The expiry mark at which the state of a monitor that is no longer configured is deleted.
struct KeptUntil {
  Time mark;

  void Fields(FieldVisitor& field) { field(1, "mark", mark); }
};

// The monitors of one state folder. `run`, `replay` and `demo` differ only in what feeds it.
// Not thread-safe. What came after the last checkpoint is lost when it is destroyed.
class Engine {
 public:
  explicit Engine(const std::filesystem::path& dir, rocksdb::Env* disk = nullptr);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // Applies all of the settings or, throwing a UsageError, none. If there are monitors already, a
  // checkpoint must come just before. One that is left out keeps its state until that expires.
  void Configure(std::span<const MonitorSettings> monitors, const Now& now);
  [[nodiscard]] bool HasState(const std::string& monitor) const;

  // In the order of the settings.
  [[nodiscard]] std::span<const std::unique_ptr<Intake>> Intakes() const { return intakes_; }
  // Null unless it is configured.
  [[nodiscard]] Intake* Find(const std::string& monitor) const;
  void SetNow(const Now& now);
  // Among all monitors.
  [[nodiscard]] Time NewestScore() const;
  [[nodiscard]] Time LatestClock() const;
  [[nodiscard]] std::vector<MonitorReport> Report(Refresh refresh);

  // Whether so much has changed that a checkpoint should not wait for its time.
  [[nodiscard]] bool IsFull() const;
  // Stores every monitor atomically, and deletes what has expired.
  void Checkpoint();
  // Deletes the expired state of monitors that are not configured. Only for a caller that has
  // configured all there are.
  void EraseRemovedMonitors();
  // Deletes any state of a monitor that is not configured.
  void Erase(const std::string& monitor);
  [[nodiscard]] uint64_t DiskBytes() { return store_.Tables().DiskBytes(); }

 private:
  Store store_;
  std::map<std::string, KeptUntil> kept_until_;  // For each monitor in the store.
  std::vector<std::unique_ptr<Intake>> intakes_;
};

}  // namespace cutoffd
