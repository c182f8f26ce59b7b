#pragma once

#include <queue>
#include <span>

#include "daemon/simulate/calendar.h"
#include "daemon/simulate/payment.h"
#include "daemon/simulate/random_stream.h"

namespace cutoffd {

// The reviews and reports that simulated payments have coming, in order of time.
class LabelQueue {
 public:
  // The model must outlive it.
  explicit LabelQueue(const TrafficModel& model) : model_(&model), calendar_(model) {}

  // For the payments of one card, of which there must be one. They share their outcome, and are
  // labeled together, after the last of them. Sets their `known_at`.
  void Schedule(std::span<Payment> payments, RandomStream& random);

  // Time::max() if there is none.
  [[nodiscard]] Time NextTime() const { return labels_.empty() ? Time::max() : labels_.top().time; }
  [[nodiscard]] Payment Pop();

 private:
  struct Label {
    Time time;
    std::array<uint64_t, 2> id{};
    Payment::Kind kind = Payment::Kind::kReport;
    bool fraud = false;

    bool operator<(const Label& other) const { return time > other.time; }
  };

  void ScheduleReview(std::span<Payment> payments, RandomStream& random);
  void ScheduleReports(std::span<Payment> payments, RandomStream& random);
  void Push(Payment& payment, Payment::Kind kind, Time time, bool fraud);
  [[nodiscard]] Duration FraudDelay(RandomStream& random) const;

  const TrafficModel* model_;
  Calendar calendar_;
  std::priority_queue<Label> labels_;
};

}  // namespace cutoffd
