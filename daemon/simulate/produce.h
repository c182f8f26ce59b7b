#pragma once

#include <string>

#include "daemon/kafka/producer.h"
#include "daemon/simulate/traffic.h"

namespace cutoffd {

// Sends the traffic up to `until`, keyed by id, and waits until the brokers have it.
inline void Produce(Traffic& traffic, Time until, kafka::Producer& producer,
                    const std::string& scores_topic, const std::string& labels_topic) {
  while (const std::optional<Payment> payment = traffic.Next(until)) {
    producer.Send(payment->is_label ? labels_topic : scores_topic, IdText(*payment),
                  PaymentJson(*payment));
  }
  producer.Flush();
}

}  // namespace cutoffd
