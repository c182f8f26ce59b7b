#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <queue>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.h"

namespace cutoffd {

struct TrafficModel {
  uint64_t seed = 1;
  Time start;
  double events_per_second = 1;  // The mean over a day.
  double fraud_share = 0.01;
  double labeled_share = 1;
  Duration mean_label_delay = std::chrono::hours(6);
};

// A simulated card payment, or its label.
struct Payment {
  std::array<uint64_t, 2> id{};
  Time time;
  bool is_label = false;
  bool fraud = false;
  double score = 0;
  double amount = 0;
  std::string_view country;
  std::string_view channel;
  uint32_t merchant = 0;
};

// An endless, seeded stream of payments with calibrated scores, a daily rhythm and late labels.
class Traffic {
 public:
  explicit Traffic(const TrafficModel& model);

  // The next record by time, if it comes before `until`.
  [[nodiscard]] std::optional<Payment> Next(Time until);

 private:
  struct Later {
    bool operator()(const Payment& a, const Payment& b) const { return a.time > b.time; }
  };

  void ScheduleScore();
  [[nodiscard]] Payment Score();
  [[nodiscard]] double Uniform() { return std::uniform_real_distribution()(random_); }
  [[nodiscard]] double Exponential() { return std::exponential_distribution()(random_); }

  TrafficModel model_;
  std::mt19937_64 random_;
  std::normal_distribution<> normal_;
  double next_score_seconds_ = 0;  // After the start.
  std::priority_queue<Payment, std::vector<Payment>, Later> labels_;
};

// A UUID.
[[nodiscard]] std::string IdText(const Payment& payment);
// One object, without a line end.
[[nodiscard]] std::string PaymentJson(const Payment& payment);
// Both have every column, so that scores and labels can share a file, and end the line.
[[nodiscard]] std::string_view PaymentCsvHeader();
[[nodiscard]] std::string PaymentCsv(const Payment& payment);

}  // namespace cutoffd
