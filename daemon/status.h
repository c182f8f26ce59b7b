#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/report/report.h"

namespace cutoffd {

class LastingSeries;

// Of one topic, since the process started.
struct Losses {
  int64_t records = 0;  // Offsets that Kafka deleted before they were read.
  int64_t rewinds = 0;  // Partitions that were read again, since they were no longer the same.
  // By partition, the end of the offsets in `records`. After a pause, they are found missing again.
  std::map<int32_t, int64_t> counted_until;
};

struct TopicStatus {
  std::string name;
  std::optional<int64_t> lag_records;  // None while the topic is missing, or a leader is silent.
  Losses losses;
  bool lacks_schema = false;
};

struct KafkaStatus {
  bool brokers_reachable = false;
  std::vector<TopicStatus> topics;
};

// Of the daemon itself.
struct Health {
  KafkaStatus kafka;
  bool reload_succeeded = true;
  Time config_loaded_at;
  Time checkpoint_at;
  uint64_t store_bytes = 0;
  // How long the last report took, and the last that had the segments' quality figures too.
  double report_seconds = 0;
  double full_report_seconds = 0;
  Time full_report_at;
  bool disk_full = false;
};

// All that the daemon shows. It never changes once published.
struct Status : Health {
  std::vector<MonitorReport> monitors;  // None until the state is loaded.
  std::shared_ptr<const LastingSeries> segment_quality;
};

// Hands the latest status from the engine's thread to the HTTP server's.
class StatusBoard {
 public:
  void Publish(Status status) {
    auto next = std::make_shared<const Status>(std::move(status));
    const std::scoped_lock lock(mutex_);
    latest_.swap(next);
  }
  // Null until there is something to show.
  [[nodiscard]] std::shared_ptr<const Status> Latest() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Status> latest_;
};

}  // namespace cutoffd
