#include "daemon/kafka/consumer.h"

#include <algorithm>
#include <future>
#include <stdexcept>
#include <thread>

#include "core/base/number.h"
#include "daemon/log.h"

namespace cutoffd::kafka {
namespace {

using std::chrono::milliseconds;

// Prefetch, shared among the partitions: enough to stay busy during a fetch. More only
// pushes records out of the processor's cache before they are read.
constexpr size_t kPrefetchRecords = 48'000;
constexpr size_t kPrefetchKibibytes = 12 << 10;
constexpr size_t kFirstGuessOfPartitions = 8;
// Long enough for a topic to be deleted, made again and filled, while the process is frozen.
constexpr auto kLongAbsence = std::chrono::seconds(2);
constexpr int kReadsPerPoll = 32;
constexpr int64_t kLongBacklog = 2 * kPrefetchRecords;
constexpr auto kHurryLasts = std::chrono::seconds(60);

int LargestMessage(const KafkaSettings& settings) {
  const auto property =
      std::ranges::find(settings.properties, "message.max.bytes", &KafkaProperty::name);
  return property == settings.properties.end()
             ? 0
             : static_cast<int>(std::clamp(ParseNumber(property->value).value_or(0), 0.0, 1e9));
}

Conf ConsumerConf(const KafkaSettings& settings, size_t partitions, bool hurried) {
  const size_t kibibytes = std::max<size_t>(kPrefetchKibibytes / partitions, 128);
  return MakeConf(
      settings,
      {{"group.id", settings.group_id},
       {"enable.auto.commit", "false"},
       {"auto.commit.enable", "false"},
       {"enable.auto.offset.store", "false"},
       // The default would skip to the end, silently.
       {"auto.offset.reset", "error"},
       {"enable.partition.eof", "true"},
       {"check.crcs", "true"},
       {"consume.callback.max.messages", "256"},
       // These three limits apply to each partition.
       {"queued.min.messages",
        std::to_string(std::max<size_t>(kPrefetchRecords / partitions, 500))},
       {"queued.max.messages.kbytes", std::to_string(kibibytes)},
       {"max.partition.fetch.bytes", std::to_string(std::min<size_t>(kibibytes, 1024) << 10U)},
       // librdkafka wants it no smaller than a `message.max.bytes` that the user may have set.
       {"fetch.max.bytes", std::to_string(std::max(4 << 20, LargestMessage(settings)))},
       {"fetch.queue.backoff.ms", "10"},
       // Few large fetches cost far less than many small ones. But a broker takes one fetch at a
       // time, and one that has only idle partitions holds up those that have a backlog.
       {"fetch.min.bytes", "65536"},
       {"fetch.wait.max.ms", hurried ? "5" : "400"},
       {"reconnect.backoff.max.ms", "2000"},
       {"socket.keepalive.enable", "true"}});
}

}  // namespace

void Consumer::Check(const Settings& settings) {
  KafkaSettings offline = settings.kafka.value();
  WarnOfKnownFaults(offline);
  offline.brokers.clear();
  std::ignore =
      MakeClient(RD_KAFKA_CONSUMER, ConsumerConf(offline, kFirstGuessOfPartitions, false));
  for (const MonitorSettings& monitor : settings.monitors) {
    for (const StreamSettings* stream : monitor.Streams())
      std::ignore = MessageReader(stream->encoding, {}, {});
  }
}

Consumer::Consumer(KafkaSettings settings, std::vector<TopicFeed> feeds,
                   std::map<std::string, Losses>& losses)
    : settings_(std::move(settings)),
      feeds_(std::move(feeds)),
      losses_(&losses),
      lacks_schema_(feeds_.size()) {
  Connect(kFirstGuessOfPartitions, /*hurried=*/false);
}

Consumer::~Consumer() { Disconnect(); }

void Consumer::Disconnect() {
  by_position_.clear();
  if (!connection_) return;
  // librdkafka waits for its requests, which a hung broker never answers. The connection touches
  // nothing of ours while it closes, so it can be left to that.
  std::packaged_task<void()> close(
      [connection = std::move(connection_)]() mutable { connection.reset(); });
  const std::future<void> closed = close.get_future();
  std::thread(std::move(close)).detach();
  closed.wait_for(std::chrono::seconds(3));
}

void Consumer::Connect(size_t partitions, bool hurried) {
  Disconnect();
  connection_ = std::make_unique<Connection>();
  connection_->client = MakeClient(RD_KAFKA_CONSUMER, ConsumerConf(settings_, partitions, hurried));
  connection_->sized_for = partitions;
  connection_->hurried = hurried;
  connection_->partitions.resize(feeds_.size());
  std::vector<rd_kafka_topic_t*> topics;
  for (const TopicFeed& feed : feeds_) {
    topics.push_back(rd_kafka_topic_new(connection_->client.get(), feed.Topic().c_str(), nullptr));
    if (topics.back() == nullptr) {
      throw std::runtime_error(
          fmt::format("cannot read {}: {}", feed.Topic(), rd_kafka_err2str(rd_kafka_last_error())));
    }
    connection_->topics.emplace_back(topics.back());
  }
  connection_->watcher = std::make_unique<Watcher>(connection_->client.get(), topics);
}

void Consumer::LogChanges(const ClusterView& view) {
  const bool was_reachable = view_ && view_->reachable;
  if (view.reachable && !was_reachable) log::Info("connected to {}", settings_.brokers);
  if (!view.reachable && (was_reachable || !view_)) {
    log::Warning("no broker of {} answers; the clock holds until one does", settings_.brokers);
  }
  for (size_t i = 0; view.reachable && i < feeds_.size(); ++i) {
    const rd_kafka_resp_err_t error = view.topics[i].error;
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR &&
        (!was_reachable || view_->topics[i].error != error)) {
      log::Warning("waiting for the topic {}: {}", feeds_[i].Topic(), rd_kafka_err2str(error));
    }
  }
}

// Prefetch limits and waits are fixed when a client is made.
void Consumer::Retune(const ClusterView& view, Uptime now) {
  size_t total = 0;
  for (const TopicView& topic : view.topics) total += topic.ends.size();
  int64_t lag = 0;
  for (const Partition* partition : by_position_) lag += partition->Lag();
  if (lag > kLongBacklog) hurry_until_ = now + kHurryLasts;
  const bool hurried = hurry_until_ && now < *hurry_until_;
  if (total > 2 * connection_->sized_for || hurried != connection_->hurried)
    Connect(std::max(total, kFirstGuessOfPartitions), hurried);
}

void Consumer::Follow(const ClusterView& view, Uptime now) {
  by_position_.clear();
  for (size_t i = 0; i < feeds_.size(); ++i) {
    TopicFeed& feed = feeds_[i];
    const TopicView& topic = view.topics[i];
    auto& partitions = connection_->partitions[i];
    if (const std::string_view trouble = feed.Parser().Trouble();
        trouble.empty() == lacks_schema_[i]) {
      trouble.empty() ? log::Info("{} no longer waits for a schema", feed.Topic())
                      : log::Warning("{} waits, and loses nothing: {}", feed.Topic(), trouble);
      lacks_schema_[i] = !trouble.empty();
    }
    for (auto id = static_cast<int32_t>(partitions.size()); id < std::ssize(topic.ends); ++id) {
      if (id == feed.Partitions()) feed.AddPartition();
      partitions.push_back(std::make_unique<Partition>(connection_->client.get(),
                                                       connection_->topics[i].get(), feed, id,
                                                       (*losses_)[feed.Topic()]));
    }
    for (size_t id = 0; id < partitions.size(); ++id) {
      partitions[id]->NoteEnd(id < topic.ends.size() ? topic.ends[id] : std::nullopt, view.asked_at,
                              now);
      by_position_.push_back(partitions[id].get());
    }
    // A partition that the brokers say does not exist has no backlog. One they say nothing of may.
    const bool listed =
        !topic.ends.empty() || topic.error == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    for (auto id = static_cast<int32_t>(topic.ends.size()); id < feed.Partitions(); ++id) {
      feed.SetBacklog(id, !listed);
    }
  }
}

bool Consumer::ReadOldest(Uptime now) {
  std::ranges::sort(by_position_, {}, &Partition::Position);
  for (Partition* partition : by_position_) {
    if (partition->Read(milliseconds(0), now)) return true;
    if (!partition->IsWorthWaitingFor(now)) continue;
    if (std::exchange(awaited_, partition) != partition) connection_->watcher->AskNow();
    partition->Read(milliseconds(2), now);
    return true;
  }
  return false;
}

bool Consumer::Poll(Uptime now) {
  const std::shared_ptr<const ClusterView> view = connection_->watcher->Latest();
  if (view && view != view_) {
    LogChanges(*view);
    view_ = view;
  }
  if (!view_) return false;
  Retune(*view_, now);
  Follow(*view_, now);
  if (now - std::exchange(polled_at_, now) > kLongAbsence) {
    for (Partition* partition : by_position_) partition->Recheck();
  }
  awaited_ = nullptr;
  bool busy = true;
  for (int reads = 0; busy && reads < kReadsPerPoll; ++reads) busy = ReadOldest(now);
  if (busy) connection_->watcher->AskNow();
  return busy;
}

void Consumer::Commit(milliseconds wait) {
  if (!view_ || !view_->reachable) return;
  const PartitionList list(rd_kafka_topic_partition_list_new(0));
  for (const TopicFeed& feed : feeds_) {
    for (int32_t id = 0; id < feed.Partitions(); ++id) {
      if (feed.NextOffset(id) == kEarliest) continue;
      rd_kafka_topic_partition_list_add(list.get(), feed.Topic().c_str(), id)->offset =
          feed.NextOffset(id);
    }
  }
  if (list->cnt == 0) return;
  const Queue replies(rd_kafka_queue_new(connection_->client.get()));
  rd_kafka_commit_queue(connection_->client.get(), list.get(), replies.get(), nullptr, nullptr);
  const KafkaEvent reply(rd_kafka_queue_poll(replies.get(), static_cast<int>(wait.count())));
}

KafkaStatus Consumer::GetStatus() const {
  KafkaStatus status{.brokers_reachable = view_ && view_->reachable};
  for (size_t i = 0; i < feeds_.size(); ++i) {
    TopicStatus& topic =
        status.topics.emplace_back(TopicStatus{.name = feeds_[i].Topic(),
                                               .losses = (*losses_)[feeds_[i].Topic()],
                                               .lacks_schema = lacks_schema_[i]});
    if (!status.brokers_reachable) continue;
    const auto& ends = view_->topics[i].ends;
    if (ends.empty() || std::ranges::count(ends, std::optional<int64_t>()) > 0) continue;
    int64_t lag = 0;
    for (const auto& partition : connection_->partitions[i]) lag += partition->Unread();
    topic.lag_records = lag;
  }
  return status;
}

}  // namespace cutoffd::kafka
