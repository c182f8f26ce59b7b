#include "daemon/kafka/sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cutoffd::kafka {
namespace {

constexpr int kTimeoutMs = 10'000;

[[noreturn]] void Fail(rd_kafka_topic_t* topic, std::string_view cause) {
  throw std::runtime_error(
      fmt::format("cannot read the topic {}: {}", rd_kafka_topic_name(topic), cause));
}

void ReadPartition(rd_kafka_topic_t* topic, int partition, int64_t from, int64_t end,
                   const std::function<void(const Message&)>& visit) {
  rd_kafka_consume_start(topic, partition, from);
  const std::shared_ptr<void> stop(nullptr,
                                   [&](void*) { rd_kafka_consume_stop(topic, partition); });
  for (int64_t next = from; next < end;) {
    const Owned<rd_kafka_message_t, rd_kafka_message_destroy> message(
        rd_kafka_consume(topic, partition, kTimeoutMs));
    if (!message) Fail(topic, "no record came in time. " + LastComplaint());
    if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) return;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
      Fail(topic, rd_kafka_message_errstr(message.get()));
    next = message->offset + 1;
    if (message->payload != nullptr) visit(MessageOf(*message));
  }
}

}  // namespace

Sampler::Sampler(const KafkaSettings& settings)
    : brokers_(settings.brokers),
      client_(MakeClient(RD_KAFKA_CONSUMER,
                         MakeConf(settings, {{"enable.partition.eof", "true"},
                                             {"auto.commit.enable", "false"},
                                             {"auto.offset.reset", "earliest"},
                                             {"fetch.wait.max.ms", "10"},
                                             {"fetch.queue.backoff.ms", "10"},
                                             {"queued.min.messages", "1000000"}}))) {}

int Sampler::PartitionsOf(rd_kafka_topic_t* topic) const {
  const rd_kafka_metadata_t* answer = nullptr;
  if (rd_kafka_metadata(client_.get(), 0, topic, &answer, kTimeoutMs) !=
      RD_KAFKA_RESP_ERR_NO_ERROR) {
    Fail(topic, fmt::format("no broker of {} answers. {}", brokers_, LastComplaint()));
  }
  const Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
  if (answer->topic_cnt != 1) Fail(topic, "the brokers do not list it");
  if (answer->topics->err != RD_KAFKA_RESP_ERR_NO_ERROR)
    Fail(topic, rd_kafka_err2str(answer->topics->err));
  return answer->topics->partition_cnt;
}

double Sampler::Tail(const std::string& topic, int64_t count,
                     const std::function<void(const Message&)>& visit) {
  const Topic handle(rd_kafka_topic_new(client_.get(), topic.c_str(), nullptr));
  if (!handle) throw std::runtime_error(fmt::format("'{}' cannot be a topic", topic));
  std::vector<std::pair<int64_t, int64_t>> ranges(PartitionsOf(handle.get()));
  int64_t total = 0;
  for (int partition = 0; auto& [first, end] : ranges) {
    const rd_kafka_resp_err_t error = rd_kafka_query_watermark_offsets(
        client_.get(), topic.c_str(), partition++, &first, &end, kTimeoutMs);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) Fail(handle.get(), rd_kafka_err2str(error));
    total += end - first;
  }
  const double share = total <= count ? 1 : static_cast<double>(count) / static_cast<double>(total);
  for (int partition = 0; const auto& [first, end] : ranges) {
    const auto own =
        static_cast<int64_t>(std::ceil(share * static_cast<double>(end - first) - 1e-9));
    if (own > 0) ReadPartition(handle.get(), partition, end - own, end, visit);
    ++partition;
  }
  return share;
}

}  // namespace cutoffd::kafka
