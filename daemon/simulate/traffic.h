#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <random>
#include <utility>
#include <vector>

#include "daemon/simulate/payment.h"

namespace cutoffd {

// `cutoffd simulate --help` explains these.
struct TrafficModel {
  uint64_t seed = 1;
  Time start;
  double events_per_second = 1;
  double fraud_share = 0.01;
  double separation = 2.3;
  bool steady = false;
  uint32_t merchants = 50'000;

  double labeled_share = 1;
  bool fraud_only = false;
  Duration mean_label_delay = std::chrono::hours(6);
  std::vector<std::pair<Duration, double>> delay_curve;
  double reversed_share = 0;

  double review_from = 0.05;
  double reviewed_share = 0;
  Duration mean_review_delay = std::chrono::hours(4);

  std::optional<double> block_from;
  double holdout_share = 0;

  Time evasion_at = Time::max();
  double evading_share = 0.6;
  Time retrain_at = Time::max();
  double retrain_odds = 3;
};

// An endless, seeded stream of payments with calibrated scores, a daily rhythm and late labels.
class Traffic {
 public:
  explicit Traffic(TrafficModel model);

  // The next record by time, if it comes before `until`.
  [[nodiscard]] std::optional<Payment> Next(Time until);

 private:
  struct Label {
    Time time;
    std::array<uint64_t, 2> id{};
    Payment::Kind kind = Payment::Kind::kReport;
    bool fraud = false;

    bool operator<(const Label& other) const { return time > other.time; }
  };

  void ScheduleScore();
  [[nodiscard]] Payment Score();
  void Decide(Payment& payment);
  void ScheduleLabels(Payment& payment);
  [[nodiscard]] Duration FraudDelay();
  [[nodiscard]] Duration Wait(Duration mean);
  [[nodiscard]] double Uniform() { return std::uniform_real_distribution()(random_); }
  [[nodiscard]] bool Chance(double share) { return share >= 1 || (share > 0 && Uniform() < share); }
  [[nodiscard]] double Exponential() { return std::exponential_distribution()(random_); }

  TrafficModel model_;
  std::mt19937_64 random_;
  std::normal_distribution<> normal_;
  double next_score_seconds_ = 0;  // After the start.
  std::priority_queue<Label> labels_;
};

}  // namespace cutoffd
