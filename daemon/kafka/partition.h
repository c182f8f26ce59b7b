#pragma once

#include <chrono>
#include <exception>
#include <optional>

#include "daemon/engine/topic_feed.h"
#include "daemon/kafka/client.h"

namespace cutoffd::kafka {

// Reads one partition into its feed, and knows whether it has a backlog.
// The client, the topic and the feed must outlive it.
class Partition {
 public:
  // Starts fetching from the feed's next offset.
  Partition(rd_kafka_t* client, rd_kafka_topic_t* topic, TopicFeed& feed, int32_t id);
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;
  ~Partition();

  // Feeds a few hundred records at most, waiting this long for the first. False if none came.
  bool Read(std::chrono::milliseconds wait, Uptime now);

  // Tells it where the partition ended at `asked_at`, if its leader said.
  void NoteEnd(std::optional<int64_t> end, Uptime asked_at, Uptime now);

  // Records known to be unread.
  [[nodiscard]] int64_t Lag() const;
  // Whether others should wait for its unread records. Not once they have been slow to come.
  [[nodiscard]] bool IsWorthWaitingFor(Uptime now) const;
  // In event time. Before the first event, the earliest time there is.
  [[nodiscard]] Time Position() const { return position_; }
  // Offsets that Kafka deleted before they were read, since the last call.
  [[nodiscard]] int64_t TakeLost() { return std::exchange(lost_, 0); }

 private:
  // The partition had this end at this time.
  struct Goal {
    int64_t end = 0;
    Uptime asked_at;
  };

  void Start(int64_t first);
  void Handle(const rd_kafka_message_t& message);
  void Restart();
  [[nodiscard]] int64_t Next() const { return std::max<int64_t>(feed_->NextOffset(id_), 0); }

  rd_kafka_t* client_;
  rd_kafka_topic_t* topic_;
  TopicFeed* feed_;
  int32_t id_;

  Time position_ = Time::min();
  std::optional<int64_t> end_;
  std::optional<Goal> goal_;
  std::optional<Uptime> level_at_;  // All that was there at this time has been read.
  std::optional<Uptime> dry_since_;
  bool out_of_range_ = false;
  bool replaced_ = false;  // The topic is not the one that was read before.
  bool held_ = false;      // Its next record waits for a schema.
  bool checked_ = false;   // Something has come since the last start.
  int64_t lost_ = 0;
  rd_kafka_resp_err_t last_error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::exception_ptr failure_;
};

}  // namespace cutoffd::kafka
