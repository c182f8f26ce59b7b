#include "tests/support/rig.h"

#include <algorithm>
#include <stdexcept>

#include "config/load.h"
#include "config/yaml.h"

namespace cutoffd::test {
namespace {

auto& Only(auto& items, const auto& wanted) {
  if (std::ranges::count_if(items, wanted) != 1) throw std::logic_error("not exactly one matches");
  return *std::ranges::find_if(items, wanted);
}

}  // namespace

Settings SettingsOf(const std::string& yaml) {
  return ReadSettings(config::ParseYaml(yaml, "test.yaml"));
}

Rig::Rig(const std::string& yaml, Time wall) : settings_(SettingsOf(yaml)), now_{.wall = wall} {
  Restart();
}

void Rig::Configure() {
  engine_->Configure(settings_.monitors, now_);
  feeds_ = TopicFeed::ForAll(engine_->Intakes());
  for (TopicFeed& feed : feeds_) feed.SetBacklog(0, false);
}

void Rig::Reload(const std::string& yaml) {
  engine_->Checkpoint();
  const Settings next = SettingsOf(yaml);
  engine_->Configure(next.monitors, now_);
  settings_ = next;
  Configure();
}

void Rig::Restart() {
  feeds_.clear();
  engine_.reset();
  const std::filesystem::path database = dir_.Path() / Store::kDatabase;
  if (const auto wreck = disk_ ? disk_->Wreck() : std::nullopt)
    FailingDisk::Restore(*wreck, database);
  disk_ = std::make_unique<FailingDisk>(database);
  engine_ = std::make_unique<Engine>(dir_.Path(), disk_->GetEnv());
  Configure();
}

void Rig::Adopt(const std::filesystem::path& state) {
  feeds_.clear();
  engine_.reset();
  std::filesystem::remove_all(dir_.Path());
  std::filesystem::copy(state, dir_.Path(), std::filesystem::copy_options::recursive);
  Restart();
}

void Rig::SetWall(Time wall) {
  now_ = {wall, now_.uptime + std::max(wall - now_.wall, Duration::zero())};
  engine_->SetNow(now_);
}

void Rig::JumpSystemClock(Duration error) {
  std::ignore = guard_.Check(now_, Time(), Time());
  engine_->SetNow(guard_.Check({now_.wall + error, now_.uptime}, engine_->NewestScore(),
                               engine_->LatestClock()));
}

TopicFeed& Rig::Feed(const std::string& topic) {
  return Only(feeds_, [&](const TopicFeed& feed) { return feed.Topic() == topic; });
}

void Rig::Send(const std::string& topic, const std::string& json) {
  TopicFeed& feed = Feed(topic);
  feed.Take(
      0, {.offset = std::max<int64_t>(feed.NextOffset(0), 0), .payload = json, .time = now_.wall});
}

const TrafficRow& Traffic(const MonitorReport& report, const std::string& window,
                          const std::string& segment) {
  return Only(report.traffic, [&](const TrafficRow& row) {
    return row.window == window && row.segment == segment;
  });
}

const QualityRow& Quality(const MonitorReport& report, const std::string& window, Basis basis,
                          const std::string& segment) {
  return Only(report.quality, [&](const QualityRow& row) {
    return row.window == window && row.basis == basis && row.segment == segment;
  });
}

}  // namespace cutoffd::test
