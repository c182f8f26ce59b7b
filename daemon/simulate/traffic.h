#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "daemon/simulate/arrivals.h"
#include "daemon/simulate/label_queue.h"
#include "daemon/simulate/payers.h"
#include "daemon/simulate/traffic_model.h"

namespace cutoffd {

// An endless, seeded stream of payments with calibrated scores, a daily rhythm and late labels.
// Each origin of payments has random numbers of its own, so that turning on pay-days, billing or
// card testing adds records and changes none.
class Traffic {
 public:
  explicit Traffic(TrafficModel model);
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;
  ~Traffic() = default;

  // The next record by time, if it comes before `until`.
  [[nodiscard]] std::optional<Payment> Next(Time until);

 private:
  struct Flow {
    Payment::Origin origin;
    RandomStream random;
    Arrivals arrivals;
  };
  struct Later {
    bool operator()(const Payment& a, const Payment& b) const { return a.time > b.time; }
  };

  void AddFlow(Payment::Origin origin);
  // Queues the scores and labels of its next arrival.
  void Arrive(Flow& flow);
  void Decide(Payment& payment, RandomStream& random) const;

  TrafficModel model_;
  std::vector<Flow> flows_;
  Payers payers_{model_};
  std::vector<Payment> arrived_;  // Kept for its memory.
  std::priority_queue<Payment, std::vector<Payment>, Later> scores_;
  LabelQueue labels_{model_};
};

}  // namespace cutoffd
