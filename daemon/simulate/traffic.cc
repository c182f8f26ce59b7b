#include "daemon/simulate/traffic.h"

#include <cmath>
#include <numbers>
#include <tuple>

#include "core/stats/logistic.h"

namespace cutoffd {
namespace {

// Traffic peaks at 15:00 UTC, this share above its mean.
constexpr double kDailySwing = 0.5;
constexpr double kPeakOfDay = 15.0 / 24;

constexpr std::array<std::string_view, 10> kCountries = {"US", "US", "US", "US", "GB",
                                                         "GB", "DE", "FR", "BR", "JP"};
constexpr std::array<std::string_view, 4> kChannels = {"web", "web", "app", "store"};

Duration WholeMilliseconds(double seconds) {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

}  // namespace

Traffic::Traffic(TrafficModel model) : model_(std::move(model)), random_(model_.seed) {
  // Runs with one seed but other starts must not share ids, which would make them duplicates.
  std::seed_seq seeds{model_.seed, model_.seed >> 32U,
                      static_cast<uint64_t>(UnixSeconds(model_.start))};
  random_.seed(seeds);
  ScheduleScore();
}

void Traffic::ScheduleScore() {
  // Arrivals at the peak rate, thinned to the hour's.
  for (bool kept = false; !kept;) {
    next_score_seconds_ += Exponential() / (model_.events_per_second * (1 + kDailySwing));
    const double days = (UnixSeconds(model_.start) + next_score_seconds_) / Seconds(kDay);
    const double level =
        model_.steady ? 1 : 1 + kDailySwing * std::cos(2 * std::numbers::pi * (days - kPeakOfDay));
    kept = Uniform() * (1 + kDailySwing) < level;
  }
}

Payment Traffic::Score() {
  Payment payment{.id = {random_(), random_()},
                  .time = model_.start + WholeMilliseconds(next_score_seconds_),
                  .fraud = Chance(model_.fraud_share)};
  const bool shows =
      payment.fraud && !(payment.time >= model_.evasion_at && Chance(model_.evading_share));
  const double evidence = normal_(random_) + (shows ? model_.separation : 0);
  const bool retrained = payment.time >= model_.retrain_at;
  payment.score =
      Sigmoid(Logit(model_.fraud_share) + model_.separation * (evidence - model_.separation / 2) +
              (retrained ? std::log(model_.retrain_odds) : 0));
  payment.version = retrained ? "2027-01-b" : "2027-01-a";
  payment.amount = std::exp(3.6 + 0.9 * normal_(random_));
  payment.country = kCountries.at(random_() % kCountries.size());
  payment.channel = kChannels.at(random_() % kChannels.size());
  payment.merchant = static_cast<uint32_t>(random_() % model_.merchants);
  Decide(payment);
  ScheduleLabels(payment);
  ScheduleScore();
  return payment;
}

void Traffic::Decide(Payment& payment) {
  if (!model_.block_from) return;
  const bool due = payment.score >= *model_.block_from;
  const bool held_out = due && Chance(model_.holdout_share);
  payment.decision = due && !held_out ? "decline" : "approve";
  if (held_out) payment.weight = 1 / model_.holdout_share;
}

void Traffic::ScheduleLabels(Payment& payment) {
  const auto send = [&](Payment::Kind kind, Duration delay, bool fraud) {
    const Time time = payment.time + delay;
    if (fraud == payment.fraud) payment.known_at = std::min(time, payment.known_at.value_or(time));
    if (payment.decision != "decline") labels_.push({time, payment.id, kind, fraud});
  };
  if (payment.score >= model_.review_from && Chance(model_.reviewed_share)) {
    send(Payment::Kind::kReview, Wait(model_.mean_review_delay), payment.fraud);
  }
  if (payment.fraud) {
    if (Chance(model_.labeled_share)) send(Payment::Kind::kReport, FraudDelay(), true);
  } else if (Chance(model_.reversed_share * model_.fraud_share / (1 - model_.fraud_share))) {
    const Duration disputed = FraudDelay();
    send(Payment::Kind::kReport, disputed, true);
    send(Payment::Kind::kReport, disputed + std::chrono::milliseconds(1) + FraudDelay() / 2, false);
  } else if (!model_.fraud_only && Chance(model_.labeled_share)) {
    send(Payment::Kind::kReport, Wait(model_.mean_label_delay), false);
  }
}

Duration Traffic::Wait(Duration mean) { return WholeMilliseconds(Exponential() * Seconds(mean)); }

Duration Traffic::FraudDelay() {
  if (model_.delay_curve.empty()) return Wait(model_.mean_label_delay);
  const double rank = Uniform();
  Duration from{};
  double below = 0;
  for (const auto& [age, share] : model_.delay_curve) {
    if (rank < share)
      return WholeMilliseconds(
          std::lerp(Seconds(from), Seconds(age), (rank - below) / (share - below)));
    std::tie(from, below) = std::pair(age, share);
  }
  return from + Wait(from / 2);
}

std::optional<Payment> Traffic::Next(Time until) {
  const Time next_score = model_.start + WholeMilliseconds(next_score_seconds_);
  if (labels_.empty() || labels_.top().time > next_score) {
    return next_score < until ? std::optional(Score()) : std::nullopt;
  }
  if (labels_.top().time >= until) return std::nullopt;
  const Label label = labels_.top();
  labels_.pop();
  return Payment{label.id, label.time, label.kind, label.fraud};
}

}  // namespace cutoffd
