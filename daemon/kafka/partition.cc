#include "daemon/kafka/partition.h"

#include <stdexcept>

#include "daemon/log.h"

namespace cutoffd::kafka {
namespace {

// A partition has no backlog while it has been level with its end this recently. Under steady
// traffic it is seldom at the very end, and while brokers are silent it is not known to be.
constexpr auto kLevelFor = std::chrono::seconds(4);
constexpr auto kPatience = std::chrono::seconds(3);
constexpr int kQueryTimeoutMs = 1000;

static_assert(kEarliest == RD_KAFKA_OFFSET_BEGINNING);

}  // namespace

Partition::Partition(rd_kafka_t* client, rd_kafka_topic_t* topic, TopicFeed& feed, int32_t id)
    : client_(client), topic_(topic), feed_(&feed), id_(id) {
  Start(0);
}

Partition::~Partition() { rd_kafka_consume_stop(topic_, id_); }

void Partition::Start(int64_t first) {
  out_of_range_ = replaced_ = checked_ = held_ = false;
  goal_.reset();
  if (rd_kafka_consume_start(topic_, id_, feed_->StartOffset(id_, first)) != 0) {
    throw std::runtime_error(fmt::format("cannot read {} partition {}: {}", feed_->Topic(), id_,
                                         rd_kafka_err2str(rd_kafka_last_error())));
  }
}

bool Partition::Read(std::chrono::milliseconds wait, Uptime now) {
  if (held_) return false;
  const auto callback = [](rd_kafka_message_t* message, void* opaque) {
    auto& self = *static_cast<Partition*>(opaque);
    // An exception must not pass through librdkafka.
    try {
      if (!self.failure_ && !self.replaced_ && !self.held_) self.Handle(*message);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
  };
  const int count =
      rd_kafka_consume_callback(topic_, id_, static_cast<int>(wait.count()), callback, this);
  if (failure_) std::rethrow_exception(failure_);
  if (count <= 0) {
    dry_since_ = Lag() > 0 ? dry_since_.value_or(now) : std::optional<Uptime>();
    return false;
  }
  dry_since_.reset();
  position_ = feed_->Position(id_).value_or(Time::min());
  return true;
}

void Partition::Handle(const rd_kafka_message_t& message) {
  if (message.err == RD_KAFKA_RESP_ERR_NO_ERROR) {
    checked_ = true;
    const TopicFeed::Outcome outcome = feed_->Take(id_, MessageOf(message));
    replaced_ = outcome == TopicFeed::Outcome::kReplaced;
    held_ = outcome == TopicFeed::Outcome::kHeld;
  } else if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    checked_ = true;
    // Transaction markers and compaction leave offsets that no record has.
    feed_->SkipTo(id_, message.offset);
  } else if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
    out_of_range_ = true;
  } else if (message.err == RD_KAFKA_RESP_ERR__BAD_MSG) {
    ++lost_;
    log::Error("{} partition {} has a damaged batch at offset {}, which is skipped: {}",
               feed_->Topic(), id_, message.offset, rd_kafka_message_errstr(&message));
  } else if (std::exchange(last_error_, message.err) != message.err) {
    log::Warning("cannot read {} partition {}: {}", feed_->Topic(), id_,
                 rd_kafka_message_errstr(&message));
  }
}

void Partition::Restart() {
  int64_t first = 0;
  int64_t end = 0;
  if (rd_kafka_query_watermark_offsets(client_, feed_->Topic().c_str(), id_, &first, &end,
                                       kQueryTimeoutMs) != RD_KAFKA_RESP_ERR_NO_ERROR) {
    return;
  }
  const int64_t next = feed_->NextOffset(id_);
  if (next > end || replaced_) {
    log::Error(
        "{} partition {} no longer holds what was read up to offset {}: it was cut or made anew, "
        "and is read from its start",
        feed_->Topic(), id_, next);
    feed_->Rewind(id_);
  } else if (next != kEarliest && next < first) {
    log::Error("{} partition {} lost offsets {} to {} to retention before they were read",
               feed_->Topic(), id_, next, first - 1);
    lost_ += first - next;
    feed_->SkipTo(id_, first);
  }
  rd_kafka_consume_stop(topic_, id_);
  Start(first);
}

void Partition::NoteEnd(std::optional<int64_t> end, Uptime asked_at, Uptime now) {
  end_ = end;
  // What came after a held record was dropped, and is fetched again.
  if (end && (out_of_range_ || replaced_ || (held_ && feed_->Parser().MayRetry()))) Restart();
  if (goal_ && checked_ && Next() >= goal_->end)
    level_at_ = std::exchange(goal_, std::nullopt)->asked_at;
  if (end && Next() >= *end && checked_ && !out_of_range_ && !replaced_) {
    level_at_ = asked_at;
  } else if (end && !goal_) {
    goal_ = {*end, asked_at};
  }
  feed_->SetBacklog(id_, !level_at_ || now - *level_at_ > kLevelFor);
}

int64_t Partition::Lag() const { return std::max<int64_t>(end_.value_or(0) - Next(), 0); }

bool Partition::IsWorthWaitingFor(Uptime now) const {
  return Lag() > 0 && !held_ && now - dry_since_.value_or(now) < kPatience;
}

}  // namespace cutoffd::kafka
