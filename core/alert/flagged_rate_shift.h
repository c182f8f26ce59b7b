#pragma once

#include <optional>

#include "core/alert/baseline.h"
#include "core/alert/clustering.h"
#include "core/alert/daily_peaks.h"
#include "core/alert/detector.h"
#include "core/alert/episode.h"
#include "core/alert/flag_counts.h"

namespace cutoffd {

// Fires when the share that one point flags in one segment leaves its seasonal baseline.
// It has a header, since reports draw its band and threshold_stale goes by its baseline.
class FlaggedRateShift final : public Detector {
 public:
  struct Sensitivity {
    double min_ratio = 1.2;
    double tests = 1;  // How many such detectors share one budget of false alarms.
    double fraud_clustering = 1;
    const FlaggedRateShift* all = nullptr;  // For a segment, which borrows what that has learned.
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

  [[nodiscard]] const Clustering& GetClustering() const { return clustering_; }
  // For the last tick.
  [[nodiscard]] const std::optional<Baseline::Expectation>& Expected() const { return expected_; }
  // Over about this much of the recent past.
  [[nodiscard]] std::optional<RateBand> Band(Duration length, const Sensitivity& sensitivity) const;
  // The last two weeks.
  [[nodiscard]] std::vector<FlaggedHour> Hours(const Sensitivity& sensitivity) const;

 private:
  static constexpr size_t kWindows = 6;

  // Of one window's z-scores.
  struct Peaks {
    DailyPeaks rises;
    DailyPeaks falls;

    void Fields(FieldVisitor& field) {
      field(1, "rises", rises);
      field(2, "falls", falls);
    }
  };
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
  [[nodiscard]] double LongestRun(const Sensitivity& sensitivity) const;
  void NotePeaks(const TickTime& time);
  // The z-score from which the window of this test fires, for a rise or for a fall.
  [[nodiscard]] double Bar(size_t test, bool rise, const Sensitivity& sensitivity) const;
  [[nodiscard]] std::optional<RateBand> BandOf(const FlagCounts& sum, size_t ticks,
                                               const Sensitivity& sensitivity) const;

  Baseline baseline_;
  Clustering clustering_;
  std::array<Peaks, kWindows> peaks_;
  RollingSum<FlagCounts> recent_;
  std::optional<FlagCounts> episode_;  // While firing, since the window that fired.
  double first_level_ = 1;             // Of that window, over the baseline.
  size_t episode_ticks_ = 0;
  size_t idle_ticks_ = 0;
  std::deque<Hour> hours_;
  std::optional<Baseline::Expectation> expected_;
};

// The band of the flagged rate over about this much of the recent past, and of each of the last two
// weeks' hours.
[[nodiscard]] std::optional<RateBand> FlaggedBand(const MonitorSpec& spec, const Alerts& alerts,
                                                  const std::string& segment,
                                                  const std::string& point, Duration length);
[[nodiscard]] FlaggedHours FlaggedByHour(const MonitorSpec& spec, const Alerts& alerts,
                                         const std::string& segment);

}  // namespace cutoffd
