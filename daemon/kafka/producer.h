#pragma once

#include <string>
#include <string_view>

#include "daemon/kafka/client.h"

namespace cutoffd::kafka {

// Writes simulated traffic. Every failure throws.
class Producer {
 public:
  explicit Producer(const std::string& brokers);
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;
  ~Producer() = default;

  // Does nothing if the topic exists.
  void CreateTopic(const std::string& topic, int partitions);
  // Waits while the queue is full.
  void Send(const std::string& topic, std::string_view key, std::string_view value);
  // Returns once the brokers have everything.
  void Flush();

 private:
  void Serve(int wait_ms);

  std::string brokers_;
  rd_kafka_resp_err_t failure_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  Client client_;
};

}  // namespace cutoffd::kafka
