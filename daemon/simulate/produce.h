#pragma once

#include <string>

#include "daemon/kafka/producer.h"
#include "daemon/simulate/payment.h"

namespace cutoffd {

struct PaymentTopics {
  std::string scores = "fraud.scores";
  std::string labels = "fraud.labels";

  [[nodiscard]] const std::string& Of(const Payment& payment) const {
    return payment.IsLabel() ? labels : scores;
  }
};

inline void Send(const Payment& payment, const PaymentTopics& topics, kafka::Producer& producer) {
  producer.Send(topics.Of(payment), IdText(payment), PaymentJson(payment));
}

}  // namespace cutoffd
