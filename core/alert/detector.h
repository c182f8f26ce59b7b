#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/alert/finding.h"
#include "core/alert/quality_view.h"
#include "core/series/tick.h"

// To add an alert, write one file with a Detector and its DetectorType, and give that a row in
// detector_table.h. Its config keys, stored records, episodes and metrics all follow from those.
namespace cutoffd {

class Alerts;
class Volume;

// What one instance of a detector watches.
struct Subject {
  const PointSpec* point = nullptr;
  size_t tier = 0;  // Of `point`.
  const SegmentName* segment = nullptr;
  const SourceSpec* source = nullptr;
  SourceId source_id = 0;
};

// All that a detector may read. It changes nothing but its own state.
struct DetectorInput {
  const MonitorSpec& spec;
  const Alerts& alerts;
  const History& history;  // Packed only for a look.
  Time now;
  // For Cadence::kLook.
  QualityView* quality = nullptr;
  // For the other cadences.
  const Tick* tick = nullptr;
  const Volume* volume = nullptr;  // It ends with that tick.
  std::span<const SegmentName> segments;
  Duration age{};  // Since the monitor's first score.

  Subject subject;

  [[nodiscard]] double Setting(const AlertSetting& setting) const {
    return spec.alerts.Get(setting);
  }
};

// One for each alert that it has news of.
using Findings = std::vector<Finding>;

class Detector {
 public:
  Detector() = default;
  Detector(const Detector&) = delete;
  Detector& operator=(const Detector&) = delete;
  virtual ~Detector() = default;

  [[nodiscard]] virtual Findings Judge(const DetectorInput& input) = 0;
  // Its state. All that Judge carries from one call to the next must be listed.
  virtual void Fields(FieldVisitor& /*field*/) {}

  // What it sees from now on is normal, as `baseline_from` says.
  virtual void AcceptNewBaseline() {}
  // For a detector of that point, or of none.
  virtual void NoteNewThreshold(const std::string& /*point*/) {}
};

// What there is an instance of the detector for. The detectors of a tick or a look run in this
// order.
enum class Scope : uint8_t {
  kMonitor,
  kPointAndSegment,  // From the segment's first event. Model versions are left to the next.
  kPointsVersions,   // One for each point, whose findings name the versions that they are about.
  kPoint,
  kLabelSource,  // The sources share one alert, which takes the gravest finding.
};

enum class Cadence : uint8_t {
  // These two go on learning while the alert is turned off.
  kEveryTick,
  kEveryTickFromFirstScore,
  // At midnight UTC, hourly at first, and after a reload. Only with labels, and not while an alert
  // says that they are unhealthy.
  kLook,
};

struct DetectorType {
  std::string_view name;  // In the config, the report, the metrics and the stored state.
  Scope scope = Scope::kMonitor;
  Cadence cadence = Cadence::kEveryTickFromFirstScore;
  std::vector<const AlertSetting*> settings;
  // Its episodes end with `baseline_from` and, if it watches a point, with a new threshold.
  bool has_baseline = false;
  bool makes_labels_unhealthy = false;
  bool (*applies_to)(const PointSpec&) = nullptr;  // If not to every point.
  std::unique_ptr<Detector> (*make)() = nullptr;

  [[nodiscard]] bool IsPerPoint() const {
    return scope != Scope::kMonitor && scope != Scope::kLabelSource;
  }
};

template <typename Concrete>
std::unique_ptr<Detector> MakeDetector() {
  return std::make_unique<Concrete>();
}

}  // namespace cutoffd
