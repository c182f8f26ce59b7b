#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/alert/episodes.h"
#include "core/alert/flagged_rate_shift.h"
#include "core/alert/labels_stalled.h"
#include "core/alert/labels_unmatched.h"
#include "core/alert/outcome_drift.h"
#include "core/alert/quality_drop.h"
#include "core/alert/records_rejected.h"
#include "core/alert/score_drift.h"
#include "core/alert/scores_stalled.h"
#include "core/alert/threshold_stale.h"
#include "core/model/sources.h"
#include "core/series/history.h"
#include "core/state/records.h"

namespace cutoffd {

// One monitor's detectors. Events are counted into steps by their own time, and a step is judged
// when the clock passes its end. So a backlog, a replay and live traffic teach the same baselines.
// An event for a step already judged counts in the oldest one that is not.
class Alerts {
 public:
  explicit Alerts(const StateRecords& stored);
  void Save(StateChanges& changes);
  // `spec` must last until the next call.
  void Configure(const MonitorSpec& spec);

  void CountScore(const Scored& scored);
  // A label that finds its score later is counted again, as only `matched`.
  void CountLabel(SourceId source, Time time, const LabelCounts& counts);
  void CountRejection(std::optional<Time> time, bool is_label);
  // Brokers have been unreachable until `wall`.
  void NoteOutage(Time wall) { blind_until_ = wall; }

  // Judges the steps up to the history's clock, or `limit` if that is earlier.
  void Advance(History& history, const Sources& sources, Time limit);

  [[nodiscard]] const Episodes& GetEpisodes() const { return episodes_; }
  [[nodiscard]] std::optional<RateBand> Band(const std::string& segment, const std::string& point,
                                             Duration length) const;
  [[nodiscard]] FlaggedHours Hours(const std::string& segment) const;

 private:
  struct PointState {
    std::string threshold;                          // As last configured.
    std::map<std::string, FlaggedRateShift> rates;  // By segment.
    ThresholdStale versions;

    auto Members() { return std::tie(threshold, rates, versions); }
  };
  struct SourceState {
    LabelsStalled stalled;
    LabelsUnmatched unmatched;

    auto Members() { return std::tie(stalled, unmatched); }
  };

  [[nodiscard]] StepCounts* StepAt(Time time, Duration latest);
  [[nodiscard]] TickTime MomentAt(Time start) const;
  [[nodiscard]] FlaggedRateShift::Sensitivity SensitivityFor(const std::string& segment,
                                                             const PointState& point) const;
  void JudgeStep(const TickTime& moment, const StepCounts& counts,
                 std::span<const SegmentName> segments, const Sources& sources);
  void JudgePoint(const TickTime& moment, const StepCounts& counts,
                  std::span<const SegmentName> segments, size_t tier);
  void JudgeSources(const TickTime& moment, const StepCounts& counts, const Sources& sources);
  void JudgeQuality(History& history, Time time);
  void Relearn(const std::string& point, Time time, bool accept_versions);
  void RelearnAll(Time time);
  void Note(const AlertKey& key, const Finding& finding, Time time);
  void End(Alert alert, const std::string& point, Time time);

  // Detectors change only with a step, so they are stored apart from what changes with each event.
  auto Detectors() {
    return std::tie(episodes_, point_names_, points_, sources_, stalled_, rejected_, quality_,
                    outcomes_, first_, looked_at_, accepted_from_, empty_steps_);
  }
  auto Counting() { return std::tie(cursor_, steps_, drift_, blind_until_); }

  const MonitorSpec* spec_ = nullptr;
  std::optional<Time> cursor_;  // The start of the oldest step not yet judged.
  std::map<Time, StepCounts> steps_;
  std::pair<Time, StepCounts*> current_;
  Time blind_until_;
  bool saved_ = false;

  Episodes episodes_;
  std::vector<std::string> point_names_;
  std::map<std::string, PointState> points_;
  std::map<std::string, SourceState> sources_;
  ScoresStalled stalled_;
  RecordsRejected rejected_;
  ScoreDrift drift_;
  QualityDrop quality_;
  OutcomeDrift outcomes_;
  std::optional<Time> first_;  // The first step with a score.
  Time looked_at_;
  std::optional<Time> accepted_from_;
  size_t empty_steps_ = 0;
};

}  // namespace cutoffd
