#pragma once

#include <optional>

#include "core/alert/baseline.h"
#include "core/alert/detector.h"
#include "core/alert/episode.h"

namespace cutoffd {

// Counts against their expectation, summed over ticks.
struct FlagCounts {
  double events = 0;
  double flagged = 0;
  double expected = 0;
  // Each the sum of the expected count times that variance.
  double noise = 0;
  double sampling = 0;
  double edge = 0;

  [[nodiscard]] static FlagCounts Of(const Fraction& counts,
                                     const Baseline::Expectation& expectation);
  // The variance beyond chance, over the expected count squared.
  [[nodiscard]] double Extra(bool within_an_hour) const;

  FlagCounts& operator+=(const FlagCounts& other);
  void Fields(FieldVisitor& field) {
    field(1, "events", events);
    field(2, "flagged", flagged);
    field(3, "expected", expected);
    field(4, "noise", noise);
    field(5, "sampling", sampling);
    field(6, "edge", edge);
  }
};

// Fires when the share that one point flags in one segment leaves its seasonal baseline.
// It has a header, since reports draw its band and threshold_stale goes by its baseline.
class FlaggedRateShift final : public Detector {
 public:
  struct Sensitivity {
    double min_ratio = 1.2;
    double tests = 1;  // How many such detectors share one budget of false alarms.
  };

  // Null if it has not yet judged a tick.
  [[nodiscard]] static const FlaggedRateShift* Find(const Alerts& alerts,
                                                    const std::string& segment,
                                                    const std::string& point);
  [[nodiscard]] static Sensitivity SensitivityFor(const MonitorSpec& spec, const Alerts& alerts,
                                                  bool of_all, const std::string& point);

  Findings Judge(const DetectorInput& input) override;
  void AcceptNewBaseline() override;
  void NoteNewThreshold(const std::string& /*point*/) override { AcceptNewBaseline(); }
  void Fields(FieldVisitor& field) override;

  // `counts` are the flagged of the tick's events.
  [[nodiscard]] Finding Advance(const TickTime& time, const Fraction& counts,
                                const Sensitivity& sensitivity);

  // For the last tick.
  [[nodiscard]] const std::optional<Baseline::Expectation>& Expected() const { return expected_; }
  // Over about this much of the recent past.
  [[nodiscard]] std::optional<RateBand> Band(Duration length, const Sensitivity& sensitivity) const;
  // The last two weeks.
  [[nodiscard]] std::vector<FlaggedHour> Hours(const Sensitivity& sensitivity) const;

 private:
  struct Hour {
    Time start;
    Fraction counts;
    FlagCounts judged;

    void Fields(FieldVisitor& field) {
      field(1, "start", start);
      field(2, "counts", counts);
      field(3, "judged", judged);
    }
  };

  [[nodiscard]] Finding TestWindows(const Sensitivity& sensitivity);
  [[nodiscard]] bool HasRecovered(const FlagCounts& episode) const;

  Baseline baseline_;
  RollingSum<FlagCounts> recent_;
  std::optional<FlagCounts> episode_;  // While firing, since the window that fired.
  double first_level_ = 1;             // Of that window, over the baseline.
  size_t episode_ticks_ = 0;
  size_t idle_ticks_ = 0;
  std::deque<Hour> hours_;
  std::optional<Baseline::Expectation> expected_;
};

// The flagged of the segment's events.
[[nodiscard]] inline Fraction FlaggedOf(const SegmentCounts& counts, size_t tier) {
  return {static_cast<double>(counts.flagged.at(tier)), static_cast<double>(counts.events)};
}

// The band of the flagged rate over about this much of the recent past, and of each of the last two
// weeks' hours.
[[nodiscard]] std::optional<RateBand> FlaggedBand(const MonitorSpec& spec, const Alerts& alerts,
                                                  const std::string& segment,
                                                  const std::string& point, Duration length);
[[nodiscard]] FlaggedHours FlaggedByHour(const MonitorSpec& spec, const Alerts& alerts,
                                         const std::string& segment);

}  // namespace cutoffd
