#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/alert/detector_set.h"
#include "core/alert/episodes.h"

namespace cutoffd {

// Runs one monitor's detectors, each by the scope and cadence of its type, and latches what they
// find into episodes. It knows none of them by name.
class Alerts {
 public:
  explicit Alerts(const StateRecords& stored);
  // Lists what has changed since the last call.
  void Save(StateChanges& changes);
  void Fields(FieldVisitor& field);

  // `spec` must last until the next call. The points in `new_thresholds` had others until `now`.
  void Configure(const MonitorSpec& spec, std::span<const std::string> new_thresholds, Time now);

  // `segments` are all that there are.
  void JudgeTick(const Tick& tick, const History& history, const Volume& volume,
                 std::span<const SegmentName> segments);
  [[nodiscard]] bool IsLookDue(Time now) const;
  // `history` must be packed.
  void Look(const History& history, Time now);
  // The clock has gone back to this time.
  void SetBack(Time time) { looked_at_ = time; }

  // Oldest first.
  [[nodiscard]] const std::vector<Episode>& AllEpisodes() const { return episodes_.All(); }
  [[nodiscard]] std::vector<AlertStatus> Statuses() const;
  [[nodiscard]] bool IsFiring(const AlertKey& key) const { return episodes_.IsFiring(key); }
  // Then no threshold should be recommended, and no detector of quality runs.
  [[nodiscard]] bool AreLabelsUnhealthy() const;
  // The design effect of the positives at the last look, for the detectors that read no labels.
  [[nodiscard]] double FraudClustering() const { return fraud_clustering_; }
  [[nodiscard]] const DetectorSet& Detectors() const { return detectors_; }

 private:
  // Whether the alert is on and applies, to this point or, if that is empty, to none.
  [[nodiscard]] bool Watches(const DetectorType& type, const std::string& point) const;
  [[nodiscard]] Time LookTime(Time now) const;

  void Run(Cadence cadence, DetectorInput& input);
  void RunForSources(const DetectorType& type, DetectorInput& input);
  void RunForSegments(const DetectorType& type, DetectorInput& input);
  // Runs the instance for the input's subject, and takes its findings.
  void RunOne(const DetectorType& type, const DetectorInput& input);

  // Of the detectors that have a baseline and, unless `point` is empty, watch that point.
  void EndEpisodes(const std::string& point, Time time);
  void ForgetOtherSegments(std::span<const SegmentName> segments, Time time);

  const MonitorSpec* spec_ = nullptr;
  bool saved_ = false;

  DetectorSet detectors_;
  Episodes episodes_;
  std::optional<Time> first_score_;  // The end of its tick.
  Time looked_at_;
  double fraud_clustering_ = 1;
};

}  // namespace cutoffd
