#pragma once

#include <vector>

#include "daemon/simulate/calendar.h"
#include "daemon/simulate/payment.h"
#include "daemon/simulate/random_stream.h"

namespace cutoffd {

// Who pays, and how the model scores them. The model sees one number, its signal, which is standard
// normal for honest payments and higher by `separation` for frauds. A score is the probability of
// fraud by Bayes' rule, and so is calibrated, unless something happens that the model does not
// know.
class Payers {
 public:
  // The model must outlive it.
  explicit Payers(const TrafficModel& model) : model_(&model), calendar_(model) {}

  // Appends the payments that one arrival brings, if any. None is scored before `time`.
  void Pay(Payment::Origin origin, Time time, RandomStream& random, std::vector<Payment>& payments);

  struct Signal {
    double mean = 0;
    double deviation = 1;
  };

 private:
  void Purchase(Payment::Origin origin, Time time, RandomStream& random,
                std::vector<Payment>& payments);
  // Payments of different cards at one merchant, within minutes.
  void Run(Payment common, uint32_t count, Signal signal, RandomStream& random,
           std::vector<Payment>& payments);
  void Place(Payment& payment, RandomStream& random) const;
  [[nodiscard]] Time NextUseOfCard(Time first_use, RandomStream& random) const;
  void Score(Payment& payment, Time paid, double signal);

  const TrafficModel* model_;
  Calendar calendar_;
};

}  // namespace cutoffd
