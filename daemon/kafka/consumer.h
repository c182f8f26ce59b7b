#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <vector>

#include "config/settings.h"
#include "daemon/engine/topic_feed.h"
#include "daemon/kafka/client.h"
#include "daemon/kafka/partition.h"
#include "daemon/kafka/watcher.h"
#include "daemon/status.h"

namespace cutoffd::kafka {

// Reads every partition of the feeds' topics, roughly merged by event time. It joins no group:
// the offsets that count are the ones in the checkpoint.
class Consumer {
 public:
  // It adds to `losses`, by topic, which must outlive it.
  Consumer(KafkaSettings settings, std::vector<TopicFeed> feeds,
           std::map<std::string, Losses>& losses);
  Consumer(const Consumer&) = delete;
  Consumer& operator=(const Consumer&) = delete;
  ~Consumer();  // Takes a few seconds at most.

  // Throws a UsageError if librdkafka would refuse the settings, or a schema file is bad. It
  // contacts no broker.
  static void Check(const Settings& settings);

  // Feeds some thousands of records at most. False if there is nothing to wait for just now.
  bool Poll(Uptime now);
  // Tells the group the current offsets, only so that lag tools work. Call it after a checkpoint.
  void Commit(std::chrono::milliseconds wait);
  [[nodiscard]] KafkaStatus GetStatus() const;
  // Whether no broker answered when last asked.
  [[nodiscard]] bool IsCutOff() const { return view_ && !view_->reachable; }

 private:
  struct Connection {
    Client client;
    std::vector<Topic> topics;
    std::unique_ptr<Watcher> watcher;
    std::vector<std::vector<std::unique_ptr<Partition>>> partitions;  // For each feed.
    size_t sized_for = 0;                                             // Partitions.
    bool hurried = false;
  };

  void Connect(size_t partitions, bool hurried);
  void Disconnect();
  void Retune(const ClusterView& view, Uptime now);
  void Follow(const ClusterView& view, Uptime now);
  void LogChanges(const ClusterView& view);
  bool ReadOldest(Uptime now);

  KafkaSettings settings_;
  std::vector<TopicFeed> feeds_;
  std::map<std::string, Losses>* losses_;
  std::vector<bool> lacks_schema_;  // For each feed.
  Uptime polled_at_;
  std::unique_ptr<Connection> connection_;
  std::shared_ptr<const ClusterView> view_;
  std::optional<Uptime> hurry_until_;
  std::vector<Partition*> by_position_;
  const Partition* awaited_ = nullptr;  // Last, in this poll.
};

}  // namespace cutoffd::kafka
