#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/model/scored.h"
#include "core/model/spec.h"
#include "core/series/drift_bands.h"
#include "core/state/fields.h"

// Traffic detectors move in ticks of the monitor's clock, and never repeat one.
namespace cutoffd {

// Short enough for a quick page, and long enough to hold some flags.
inline constexpr Duration kTick = std::chrono::minutes(5);
inline constexpr size_t kTicksPerHour = kHour / kTick;
inline constexpr size_t kTicksPerDay = kDay / kTick;
inline constexpr size_t kHoursPerDay = kDay / kHour;
inline constexpr size_t kHoursPerWeek = kWeek / kHour;

struct SegmentCounts {
  int64_t events = 0;
  std::array<int64_t, kMaxPoints> flagged{};

  void Fields(FieldVisitor& field) {
    field(1, "events", events);
    field(2, "flagged_by_point", flagged);
  }
};

struct LabelCounts {
  int64_t labels = 0;
  int64_t matched = 0;

  void Fields(FieldVisitor& field) {
    field(1, "labels", labels);
    field(2, "matched", matched);
  }
};

// What one tick held.
struct TickCounts {
  std::vector<SegmentCounts> segments;  // By number.
  std::vector<LabelCounts> sources;     // By SourceId.
  std::array<int64_t, DriftBands::kCount> bands{};
  int64_t rejected_scores = 0;
  int64_t rejected_labels = 0;
  bool points_changed = false;  // Within it, so that its flags are of no one threshold.

  [[nodiscard]] SegmentCounts Of(SegmentId id) const {
    return id < segments.size() ? segments[id] : SegmentCounts();
  }
  [[nodiscard]] LabelCounts OfSource(size_t id) const {
    return id < sources.size() ? sources[id] : LabelCounts();
  }
  [[nodiscard]] int64_t Scores() const { return Of(kAllSegment).events; }

  void Fields(FieldVisitor& field) {
    field(1, "by_segment", segments);
    field(2, "by_source", sources);
    field(3, "by_drift_band", bands);
    field(4, "rejected_scores", rejected_scores);
    field(5, "rejected_labels", rejected_labels);
    field(6, "points_changed", points_changed);
  }
};

// When a tick was.
struct TickTime {
  Time end;
  size_t slot = 0;       // Its hour of the week, in the monitor's time zone.
  bool special = false;  // In a special period.
  bool blind = false;    // Brokers were unreachable, so silence says nothing.
  double surplus = 0;    // See Volume::SurplusShare.

  [[nodiscard]] bool EndsDay() const { return end == FloorTo(end, kDay); }
};

struct Tick {
  TickTime time;
  TickCounts counts;
  bool starts_baseline = false;  // It is the first since `baseline_from`.
};

}  // namespace cutoffd
