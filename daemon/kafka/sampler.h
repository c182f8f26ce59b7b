#pragma once

#include <functional>
#include <string>

#include "daemon/kafka/client.h"

namespace cutoffd::kafka {

// Reads the newest records of topics, for `check` and `init`. It commits nothing, and every failure
// throws, naming its cause.
class Sampler {
 public:
  explicit Sampler(const KafkaSettings& settings);

  // Visits about the last `count` records that have a payload, with each partition in proportion to
  // its size. Returns the share of the topic that this is.
  double Tail(const std::string& topic, int64_t count,
              const std::function<void(const Message&)>& visit);

 private:
  [[nodiscard]] int PartitionsOf(rd_kafka_topic_t* topic) const;

  std::string brokers_;
  Client client_;
};

}  // namespace cutoffd::kafka
