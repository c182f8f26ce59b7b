#include "daemon/kafka/watcher.h"

#include <algorithm>
#include <span>
#include <utility>

namespace cutoffd::kafka {
namespace {

using std::chrono::steady_clock;

constexpr int kTimeoutMs = 2500;
constexpr auto kInterval = std::chrono::seconds(1);

}  // namespace

Watcher::Watcher(rd_kafka_t* client, std::vector<rd_kafka_topic_t*> topics)
    : client_(client),
      topics_(std::move(topics)),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

std::shared_ptr<const ClusterView> Watcher::Latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

void Watcher::AskNow() {
  const std::scoped_lock lock(mutex_);
  asked_ = true;
  wake_.notify_one();
}

void Watcher::Run(const std::stop_token& stop) {
  ClusterView view;
  steady_clock::time_point next_round;
  while (!stop.stop_requested()) {
    view.asked_at = steady_clock::now();
    if (view.asked_at >= next_round) {
      next_round = view.asked_at + kInterval;
      rd_kafka_poll(client_, 0);
      AskPartitions(view);
    }
    if (stop.stop_requested()) return;
    AskEnds(view);
    std::unique_lock lock(mutex_);
    latest_ = std::make_shared<const ClusterView>(view);
    wake_.wait_until(lock, stop, next_round, [&] { return std::exchange(asked_, false); });
  }
}

void Watcher::AskPartitions(ClusterView& view) {
  view.topics.assign(topics_.size(), {});
  led_.assign(topics_.size(), {});
  // This asks for the topics that the client has handles of.
  const rd_kafka_metadata_t* answer = nullptr;
  view.reachable =
      rd_kafka_metadata(client_, 0, nullptr, &answer, kTimeoutMs) == RD_KAFKA_RESP_ERR_NO_ERROR;
  if (!view.reachable) return;
  const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
  for (const auto& topic : std::span(metadata->topics, metadata->topic_cnt)) {
    const auto ours =
        std::ranges::find(topics_, std::string_view(topic.topic), rd_kafka_topic_name);
    if (ours == topics_.end()) continue;
    const auto place = ours - topics_.begin();
    view.topics[place] = {topic.err, std::vector<std::optional<int64_t>>(topic.partition_cnt)};
    for (const auto& partition : std::span(topic.partitions, topic.partition_cnt)) {
      if (partition.leader >= 0) led_[place].push_back(partition.id);
    }
  }
}

void Watcher::AskEnds(ClusterView& view) {
  const PartitionList list(rd_kafka_topic_partition_list_new(0));
  for (size_t place = 0; place < topics_.size(); ++place) {
    for (const int32_t partition : led_[place]) {
      rd_kafka_topic_partition_list_add(list.get(), rd_kafka_topic_name(topics_[place]), partition)
          ->offset = RD_KAFKA_OFFSET_END;
    }
  }
  if (list->cnt == 0) return;
  // Whatever the result, each partition that was answered has its offset.
  std::ignore = rd_kafka_offsets_for_times(client_, list.get(), kTimeoutMs);
  for (const auto& answer : std::span(list->elems, list->cnt)) {
    const auto ours =
        std::ranges::find(topics_, std::string_view(answer.topic), rd_kafka_topic_name);
    const bool answered = answer.err == RD_KAFKA_RESP_ERR_NO_ERROR && answer.offset >= 0;
    view.topics[ours - topics_.begin()].ends.at(answer.partition) =
        answered ? std::optional(answer.offset) : std::nullopt;
  }
}

}  // namespace cutoffd::kafka
