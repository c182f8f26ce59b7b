#include "daemon/kafka/partition.h"

#include <algorithm>
#include <stdexcept>

#include "daemon/log.h"

namespace cutoffd::kafka {
namespace {

// A partition has no backlog while it has been level with its end this recently. Under steady
// traffic it is seldom at the very end, and while brokers are silent it is not known to be.
constexpr auto kLevelFor = std::chrono::seconds(4);
constexpr auto kPatience = std::chrono::seconds(3);
constexpr auto kHeldFor = std::chrono::seconds(1);
// Most producers commit well within this.
constexpr auto kLongTransaction = std::chrono::seconds(30);
constexpr int kQueryTimeoutMs = 1000;

static_assert(kEarliest == RD_KAFKA_OFFSET_BEGINNING);

}  // namespace

Partition::Partition(rd_kafka_t* client, rd_kafka_topic_t* topic, TopicFeed& feed, int32_t id,
                     Losses& losses)
    : client_(client), topic_(topic), feed_(&feed), id_(id), losses_(&losses) {
  Fetch(0);
}

Partition::~Partition() { rd_kafka_consume_stop(topic_, id_); }

void Partition::Fetch(int64_t first) {
  arrivals_ = 0;
  if (rd_kafka_consume_start(topic_, id_, feed_->Begin(id_, first)) != 0) {
    throw std::runtime_error(fmt::format("cannot read {} partition {}: {}", feed_->Topic(), id_,
                                         rd_kafka_err2str(rd_kafka_last_error())));
  }
}

bool Partition::Read(std::chrono::milliseconds wait, Uptime now) {
  if (halt_ != Halt::kNone) return false;
  const auto callback = [](rd_kafka_message_t* message, void* opaque) {
    auto& self = *static_cast<Partition*>(opaque);
    // An exception must not pass through librdkafka.
    try {
      if (!self.failure_ && self.halt_ == Halt::kNone) self.Handle(*message);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
  };
  const int64_t before = arrivals_;
  rd_kafka_consume_callback(topic_, id_, static_cast<int>(wait.count()), callback, this);
  if (failure_) std::rethrow_exception(failure_);
  if (halt_ == Halt::kHeld) retry_at_ = now + kHeldFor;

  if (arrivals_ == before) {
    dry_since_ = Lag() > 0 ? dry_since_.value_or(now) : std::optional<Uptime>();
    return false;
  }
  checked_ = true;
  dry_since_.reset();
  position_ = feed_->Position(id_).value_or(Time::min());
  return true;
}

void Partition::Handle(const rd_kafka_message_t& message) {
  const bool is_record = message.err == RD_KAFKA_RESP_ERR_NO_ERROR;
  if (is_record || message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    // Transaction markers and compaction leave offsets that no record has.
    const TopicFeed::Outcome outcome =
        is_record ? feed_->Take(id_, MessageOf(message)) : feed_->TakeEnd(id_, message.offset);
    if (outcome == TopicFeed::Outcome::kReplaced) halt_ = Halt::kReplaced;
    if (outcome == TopicFeed::Outcome::kHeld) halt_ = Halt::kHeld;
    ++arrivals_;
    return;
  }
  if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
    halt_ = Halt::kOutOfRange;
    return;
  }
  // Another try, or another replica, may have the batch whole. So nothing after it may be taken.
  if (message.err == RD_KAFKA_RESP_ERR__BAD_MSG) halt_ = Halt::kHeld;
  if (std::exchange(last_error_, message.err) != message.err) {
    log::Warning("cannot read {} partition {} from offset {}, so it waits: {}", feed_->Topic(), id_,
                 Next(), rd_kafka_message_errstr(&message));
  }
}

std::optional<int64_t> Partition::Reconcile() {
  int64_t first = 0;
  int64_t end = 0;
  if (rd_kafka_query_watermark_offsets(client_, feed_->Topic().c_str(), id_, &first, &end,
                                       kQueryTimeoutMs) != RD_KAFKA_RESP_ERR_NO_ERROR) {
    return std::nullopt;
  }
  const auto read = feed_->ReadUpTo(id_);
  if (!read) return first;
  const auto [least, most] = *read;
  if (most > end || halt_ == Halt::kReplaced) {
    log::Error(
        "{} partition {} no longer holds what was read up to offset {}: it was cut or made anew, "
        "and is read from its start",
        feed_->Topic(), id_, most);
    ++losses_->rewinds;
    losses_->counted_until.erase(id_);
    feed_->Rewind(id_);
  } else if (least < first) {
    log::Error("{} partition {} lost offsets {} to {} to retention before they were read",
               feed_->Topic(), id_, least, first - 1);
    int64_t& counted = losses_->counted_until[id_];
    losses_->records += first - std::clamp(counted, least, first);
    counted = first;
    feed_->SkipTo(id_, first);
  }
  return first;
}

// What came after the halt was dropped, and is fetched again.
void Partition::Restart() {
  const std::optional<int64_t> first =
      halt_ == Halt::kOutOfRange || halt_ == Halt::kReplaced ? Reconcile() : 0;
  if (!first) return;
  halt_ = Halt::kNone;
  checked_ = false;
  goal_.reset();
  rd_kafka_consume_stop(topic_, id_);
  Fetch(*first);
}

void Partition::Recheck() {
  if (halt_ != Halt::kNone || arrivals_ == 0) return;
  rd_kafka_consume_stop(topic_, id_);
  Fetch(0);
}

bool Partition::IsBehindOpenTransaction(Uptime now) {
  int64_t first = 0;
  rd_kafka_get_watermark_offsets(client_, feed_->Topic().c_str(), id_, &first, &written_);
  if (Lag() > 0 || Unread() == 0 || std::exchange(withheld_at_, Next()) != Next())
    withheld_since_ = now;
  if (now - withheld_since_ < kLongTransaction) return false;
  if (now >= quiet_until_) {
    quiet_until_ = now + std::chrono::hours(1);
    log::Warning("{} partition {} waits for a transaction that is open at offset {}",
                 feed_->Topic(), id_, Next());
  }
  return true;
}

void Partition::NoteEnd(std::optional<int64_t> end, Uptime asked_at, Uptime now) {
  end_ = end;
  // Whoever answers next may have another topic of this name.
  if (!end && halt_ == Halt::kNone) halt_ = Halt::kUnseen;
  if (end && halt_ != Halt::kNone && now >= retry_at_) Restart();

  const bool reading = checked_ && halt_ == Halt::kNone;
  if (goal_ && reading && Next() >= goal_->end)
    level_at_ = std::exchange(goal_, std::nullopt)->asked_at;
  if (end && reading && Next() >= *end) {
    level_at_ = asked_at;
  } else if (end && !goal_) {
    goal_ = {*end, asked_at};
  }
  const bool withheld = end && IsBehindOpenTransaction(now);
  feed_->SetBacklog(id_, withheld || !level_at_ || now - *level_at_ > kLevelFor);
}

int64_t Partition::Lag() const { return std::max<int64_t>(end_.value_or(0) - Next(), 0); }

bool Partition::IsWorthWaitingFor(Uptime now) const {
  return Lag() > 0 && halt_ == Halt::kNone && now - dry_since_.value_or(now) < kPatience;
}

}  // namespace cutoffd::kafka
