#pragma once

#include <memory>
#include <string>
#include <vector>

#include "daemon/engine/clock_guard.h"
#include "daemon/engine/engine.h"
#include "daemon/engine/topic_feed.h"
#include "daemon/files/temp_dir.h"
#include "tests/support/failing_disk.h"
#include "tests/support/random.h"

namespace cutoffd::test {

[[nodiscard]] Settings SettingsOf(const std::string& yaml);

// The real engine and store under a fake clock, fed by hand in place of Kafka.
// Each topic has one partition, which has no backlog until told otherwise.
class Rig {
 public:
  explicit Rig(const std::string& yaml, Time wall = kNow);

  // As SIGHUP does. Throws if the change is refused.
  void Reload(const std::string& yaml);
  // Loses all since the last checkpoint or, if the disk has crashed, since then. It is well again.
  void Restart();
  // Restarts on a copy of this state folder.
  void Adopt(const std::filesystem::path& state);
  [[nodiscard]] FailingDisk& Disk() { return *disk_; }
  void SetWall(Time wall);
  // The system clock is then this far off, until it is set.
  void JumpSystemClock(Duration error);

  // At the topic's next offset.
  void Send(const std::string& topic, const std::string& json);
  [[nodiscard]] TopicFeed& Feed(const std::string& topic);
  [[nodiscard]] Engine& GetEngine() { return *engine_; }
  [[nodiscard]] MonitorReport Report() { return engine_->Report(Refresh::kEverything).at(0); }
  [[nodiscard]] const std::filesystem::path& Dir() const { return dir_.Path(); }

 private:
  void Configure();

  TempDir dir_;
  Settings settings_;
  Now now_;
  ClockGuard guard_;
  std::unique_ptr<FailingDisk> disk_;
  std::unique_ptr<Engine> engine_;
  std::vector<TopicFeed> feeds_;
};

[[nodiscard]] const TrafficRow& Traffic(const MonitorReport& report, const std::string& window,
                                        const std::string& segment = "all");
[[nodiscard]] const QualityRow& Quality(const MonitorReport& report, const std::string& window,
                                        Basis basis, const std::string& segment = "all");

}  // namespace cutoffd::test
