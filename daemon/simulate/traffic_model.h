#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/time.h"

// What to simulate. `cutoffd simulate --help` explains each setting.
namespace cutoffd {

// The ways in which real traffic departs from independent events at a smooth rate. All are off.
struct Habits {
  double frauds_per_card = 1;
  double basket_size = 1;
  bool weekday_reviews = false;
  bool office_hours = false;
  double after_hours_share = 0;
  std::optional<Duration> nightly_batch_lateness;
  double pay_day_share = 0;
  uint32_t billed_customers = 0;
  double day_swing = 0;
  std::optional<Duration> card_testing_interval;

  bool operator==(const Habits&) const = default;
};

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

  Habits habits;
  std::string timezone = "UTC";  // Of the habits' days and hours. It must be a known one.
};

}  // namespace cutoffd
