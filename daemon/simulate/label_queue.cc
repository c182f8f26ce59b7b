#include "daemon/simulate/label_queue.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace cutoffd {

void LabelQueue::Schedule(std::span<Payment> payments, RandomStream& random) {
  ScheduleReview(payments, random);
  ScheduleReports(payments, random);
}

Payment LabelQueue::Pop() {
  const Label label = labels_.top();
  labels_.pop();
  return {label.id, label.time, label.kind, label.fraud};
}

void LabelQueue::ScheduleReview(std::span<Payment> payments, RandomStream& random) {
  const auto flagged = [&](const Payment& payment) { return payment.score >= model_->review_from; };
  Time last = Time::min();
  for (const Payment& payment : payments) {
    if (flagged(payment)) last = std::max(last, payment.time);
  }
  if (last == Time::min() || !random.Chance(model_->reviewed_share)) return;
  const Duration wait = random.Wait(model_->mean_review_delay);
  const Time time =
      model_->habits.weekday_reviews ? calendar_.AfterWorking(last, wait) : last + wait;
  for (Payment& payment : payments) {
    if (flagged(payment)) Push(payment, Payment::Kind::kReview, time, payment.fraud);
  }
}

void LabelQueue::ScheduleReports(std::span<Payment> payments, RandomStream& random) {
  const Time last = std::ranges::max_element(payments, {}, &Payment::time)->time;
  const auto report = [&](Duration delay, bool fraud) {
    for (Payment& payment : payments) Push(payment, Payment::Kind::kReport, last + delay, fraud);
  };
  if (payments.front().fraud) {
    if (random.Chance(model_->labeled_share)) report(FraudDelay(random), true);
  } else if (random.Chance(model_->reversed_share * model_->fraud_share /
                           (1 - model_->fraud_share))) {
    const Duration disputed = FraudDelay(random);
    report(disputed, true);
    report(disputed + std::chrono::milliseconds(1) + FraudDelay(random) / 2, false);
  } else if (!model_->fraud_only && random.Chance(model_->labeled_share)) {
    report(random.Wait(model_->mean_label_delay), false);
  }
}

void LabelQueue::Push(Payment& payment, Payment::Kind kind, Time time, bool fraud) {
  if (fraud == payment.fraud) payment.known_at = std::min(time, payment.known_at.value_or(time));
  if (payment.decision != "decline") labels_.push({time, payment.id, kind, fraud});
}

Duration LabelQueue::FraudDelay(RandomStream& random) const {
  if (model_->delay_curve.empty()) return random.Wait(model_->mean_label_delay);
  const double rank = random.Uniform();
  Duration from{};
  double below = 0;
  for (const auto& [age, share] : model_->delay_curve) {
    if (rank < share)
      return WholeMilliseconds(
          std::lerp(Seconds(from), Seconds(age), (rank - below) / (share - below)));
    std::tie(from, below) = std::pair(age, share);
  }
  return from + random.Wait(from / 2);
}

}  // namespace cutoffd
