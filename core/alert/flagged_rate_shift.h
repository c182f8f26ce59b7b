#pragma once

#include <optional>
#include <tuple>

#include "core/alert/baseline.h"
#include "core/alert/episodes.h"

namespace cutoffd {

// Counts against their expectation, summed over steps.
struct Excess {
  double events = 0;
  double flagged = 0;
  double expected = 0;
  // Each the sum of the expected count times that variance.
  double noise = 0;
  double sampling = 0;
  double edge = 0;

  [[nodiscard]] static Excess Of(const Part& counts, const Baseline::Expectation& expectation);
  // The variance beyond chance, over the expected count squared.
  [[nodiscard]] double Extra(bool within_an_hour) const;

  Excess& operator+=(const Excess& other);
  auto Members() { return std::tie(events, flagged, expected, noise, sampling, edge); }
};

// Fires when the share that one point flags in one segment leaves its seasonal baseline.
class FlaggedRateShift {
 public:
  struct Sensitivity {
    double min_ratio = 1.2;
    double tests = 1;  // How many such detectors share one budget of false alarms.
  };

  // `counts` are the flagged of the step's events.
  [[nodiscard]] Finding Step(const TickTime& moment, const Part& counts,
                             const Sensitivity& sensitivity);
  // Accepts the level from now on as normal.
  void Relearn();

  // For the last step.
  [[nodiscard]] const std::optional<Baseline::Expectation>& Expected() const { return expected_; }
  // Over about this much of the recent past.
  [[nodiscard]] std::optional<RateBand> Band(Duration length, const Sensitivity& sensitivity) const;
  // The last two weeks.
  [[nodiscard]] std::vector<FlaggedHour> Hours(const Sensitivity& sensitivity) const;
  [[nodiscard]] size_t IdleSteps() const { return idle_steps_; }

  auto Members() {
    return std::tie(baseline_, recent_, episode_, first_level_, episode_steps_, idle_steps_,
                    hours_);
  }

 private:
  struct Hour {
    Time start;
    Part counts;
    Excess excess;

    auto Members() { return std::tie(start, counts, excess); }
  };

  [[nodiscard]] Finding Judge(const Sensitivity& sensitivity);
  [[nodiscard]] bool HasRecovered(const Excess& episode) const;

  Baseline baseline_;
  RollingSum<Excess> recent_;
  std::optional<Excess> episode_;  // While firing, since the window that fired.
  double first_level_ = 1;         // Of that window, over the baseline.
  size_t episode_steps_ = 0;
  size_t idle_steps_ = 0;
  std::deque<Hour> hours_;
  std::optional<Baseline::Expectation> expected_;
};

}  // namespace cutoffd
