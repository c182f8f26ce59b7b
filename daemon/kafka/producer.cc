#include "daemon/kafka/producer.h"

#include <fmt/core.h>

#include <stdexcept>

namespace cutoffd::kafka {
namespace {

constexpr int kTimeoutMs = 15'000;

[[noreturn]] void Fail(std::string_view operation, std::string_view brokers,
                       std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot {} on {}: {}", operation, brokers, cause));
}

}  // namespace

Producer::Producer(const std::string& brokers) : brokers_(brokers) {
  Conf conf = MakeConf({.brokers = brokers}, {{"enable.idempotence", "true"},
                                              {"partitioner", "murmur2_random"},
                                              {"linger.ms", "20"},
                                              {"message.timeout.ms", "60000"},
                                              {"delivery.report.only.error", "true"}});
  rd_kafka_conf_set_opaque(conf.get(), this);
  rd_kafka_conf_set_dr_msg_cb(conf.get(),
                              [](rd_kafka_t*, const rd_kafka_message_t* message, void* self) {
                                static_cast<Producer*>(self)->failure_ = message->err;
                              });
  client_ = MakeClient(RD_KAFKA_PRODUCER, std::move(conf));
}

void Producer::CreateTopic(const std::string& topic, int partitions) {
  const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> request(
      rd_kafka_NewTopic_new(topic.c_str(), partitions, -1, nullptr, 0));
  const Queue replies(rd_kafka_queue_new(client_.get()));
  rd_kafka_NewTopic_t* requests = request.get();
  rd_kafka_CreateTopics(client_.get(), &requests, 1, nullptr, replies.get());
  const KafkaEvent reply(rd_kafka_queue_poll(replies.get(), kTimeoutMs));

  const std::string operation = "create the topic " + topic;
  if (!reply) Fail(operation, brokers_, "no broker answered");
  if (rd_kafka_event_error(reply.get()) != RD_KAFKA_RESP_ERR_NO_ERROR) {
    Fail(operation, brokers_, rd_kafka_event_error_string(reply.get()));
  }
  size_t count = 0;
  const rd_kafka_resp_err_t error =
      rd_kafka_topic_result_error(*rd_kafka_CreateTopics_result_topics(
          rd_kafka_event_CreateTopics_result(reply.get()), &count));
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR && error != RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) {
    Fail(operation, brokers_, rd_kafka_err2str(error));
  }
}

void Producer::Send(const std::string& topic, std::string_view key, std::string_view value) {
  while (true) {
    const rd_kafka_resp_err_t error =
        rd_kafka_producev(client_.get(), RD_KAFKA_VTYPE_TOPIC, topic.c_str(), RD_KAFKA_VTYPE_KEY,
                          key.data(), key.size(), RD_KAFKA_VTYPE_VALUE, value.data(), value.size(),
                          RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_END);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
    if (error != RD_KAFKA_RESP_ERR__QUEUE_FULL)
      Fail("write to " + topic, brokers_, rd_kafka_err2str(error));
    Serve(10);
  }
}

void Producer::Flush() {
  rd_kafka_flush(client_.get(), -1);
  Serve(0);
}

void Producer::Serve(int wait_ms) {
  rd_kafka_poll(client_.get(), wait_ms);
  if (failure_ != RD_KAFKA_RESP_ERR_NO_ERROR) Fail("write", brokers_, rd_kafka_err2str(failure_));
}

}  // namespace cutoffd::kafka
