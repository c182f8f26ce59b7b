#pragma once

#include <chrono>
#include <exception>
#include <optional>

#include "daemon/engine/topic_feed.h"
#include "daemon/kafka/client.h"
#include "daemon/status.h"

namespace cutoffd::kafka {

// Reads one partition into its feed, and knows whether it has a backlog.
// All that it is given must outlive it.
class Partition {
 public:
  // Starts fetching from the feed's next offset.
  Partition(rd_kafka_t* client, rd_kafka_topic_t* topic, TopicFeed& feed, int32_t id,
            Losses& losses);
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;
  ~Partition();

  // Feeds a few hundred records at most, waiting this long for the first. False if none came.
  bool Read(std::chrono::milliseconds wait, Uptime now);

  // Tells it where the partition ended at `asked_at`, if its leader said.
  void NoteEnd(std::optional<int64_t> end, Uptime asked_at, Uptime now);

  // Checks that it is still the partition that was being read. Call it after a spell of not
  // looking.
  void Recheck();

  // Records known to be unread: those that can be read, and those behind an open transaction too.
  [[nodiscard]] int64_t Lag() const;
  [[nodiscard]] int64_t Unread() const { return std::max(Lag(), written_ - Next()); }
  // Whether others should wait for its unread records. Not once they have been slow to come.
  [[nodiscard]] bool IsWorthWaitingFor(Uptime now) const;
  // In event time. Before the first event, the earliest time there is.
  [[nodiscard]] Time Position() const { return position_; }

 private:
  // The partition had this end at this time.
  struct Goal {
    int64_t end = 0;
    Uptime asked_at;
  };

  // Why it is not being read. It starts again once its leader answers.
  enum class Halt : uint8_t { kNone, kUnseen, kHeld, kOutOfRange, kReplaced };

  void Fetch(int64_t first);
  void Handle(const rd_kafka_message_t& message);
  void Restart();
  // The partition's first offset, if its leader tells. It accounts for what is gone.
  [[nodiscard]] std::optional<int64_t> Reconcile();
  [[nodiscard]] bool IsBehindOpenTransaction(Uptime now);
  [[nodiscard]] int64_t Next() const { return std::max<int64_t>(feed_->NextOffset(id_), 0); }

  rd_kafka_t* client_;
  rd_kafka_topic_t* topic_;
  TopicFeed* feed_;
  int32_t id_;
  Losses* losses_;

  Time position_ = Time::min();
  std::optional<int64_t> end_;
  std::optional<Goal> goal_;
  std::optional<Uptime> level_at_;  // All that was there at this time has been read.
  std::optional<Uptime> dry_since_;
  int64_t written_ = 0;  // Its end, whether committed or not.
  int64_t withheld_at_ =
      kEarliest;  // The next offset, when more was written that could not be read.
  Uptime withheld_since_;
  Uptime quiet_until_;
  Halt halt_ = Halt::kNone;
  Uptime retry_at_;
  int64_t arrivals_ = 0;  // Records and ends, since it was last fetched anew.
  bool checked_ = false;  // Something has come since it was last halted.
  rd_kafka_resp_err_t last_error_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::exception_ptr failure_;
};

}  // namespace cutoffd::kafka
