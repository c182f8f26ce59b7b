#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "daemon/kafka/client.h"

namespace cutoffd::kafka {

struct TopicView {
  // No error, or why the brokers do not list the topic.
  rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  // For each partition, the offset after its last committed record, if its leader answered.
  std::vector<std::optional<int64_t>> ends;
};

// What the brokers said when asked.
struct ClusterView {
  std::chrono::steady_clock::time_point asked_at;
  bool reachable = false;
  std::vector<TopicView> topics;  // In the order given to the watcher.
};

// Asks for the topics' partitions and end offsets every second, on a thread of its own, so that
// slow brokers never hold up the engine.
class Watcher {
 public:
  // The client and topics must outlive it.
  Watcher(rd_kafka_t* client, std::vector<rd_kafka_topic_t*> topics);

  // Null until the first answer or time-out.
  [[nodiscard]] std::shared_ptr<const ClusterView> Latest() const;

  // Before version 2.2, librdkafka sleeps for up to a second when its prefetch queues are full,
  // however soon they drain. Any request wakes it, so during a backlog call this whenever some of
  // the prefetch has been used.
  void AskNow();

 private:
  void Run(const std::stop_token& stop);
  void AskPartitions(ClusterView& view);
  void AskEnds(ClusterView& view);

  rd_kafka_t* client_;
  std::vector<rd_kafka_topic_t*> topics_;
  std::vector<std::vector<int32_t>> led_;  // For each topic, the partitions that have a leader.
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  bool asked_ = false;
  std::shared_ptr<const ClusterView> latest_;
  std::jthread thread_;
};

}  // namespace cutoffd::kafka
