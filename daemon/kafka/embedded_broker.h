#pragma once

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <stdexcept>
#include <string>

#include "daemon/kafka/client.h"

namespace cutoffd::kafka {

// librdkafka's mock broker, on a loopback port. It speaks Kafka's protocol, but keeps only the last
// 5 MiB of each partition, in memory.
class EmbeddedBroker {
 public:
  EmbeddedBroker()
      : host_(MakeClient(RD_KAFKA_PRODUCER, MakeConf({}, {}))),
        cluster_(rd_kafka_mock_cluster_new(host_.get(), 1)) {
    if (!cluster_) throw std::runtime_error("cannot start the embedded broker");
  }

  [[nodiscard]] std::string Address() const {
    return rd_kafka_mock_cluster_bootstraps(cluster_.get());
  }
  void CreateTopic(const std::string& topic, int partitions) {
    rd_kafka_mock_topic_create(cluster_.get(), topic.c_str(), partitions, 1);
  }

 private:
  Client host_;
  Owned<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> cluster_;
};

}  // namespace cutoffd::kafka
