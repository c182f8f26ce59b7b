#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/evaluation.h"
#include "core/event.h"

// The plain value that a monitor hands out. Metrics, JSON and text are views of it.
namespace cutoffd {

using RejectionCounts = std::array<int64_t, kRejectionNames.size()>;

// Since the monitor began, across restarts.
struct Counts {
  int64_t scores = 0;
  int64_t duplicates = 0;
  int64_t labels = 0;
  int64_t unmatched_labels = 0;
  int64_t late_labels = 0;
  int64_t missing_amounts = 0;
  std::map<std::string, RejectionCounts, std::less<>> rejected;  // By topic.

  [[nodiscard]] int64_t Rejected(size_t reason) const {
    int64_t total = 0;
    for (const auto& [topic, by_reason] : rejected) total += by_reason.at(reason);
    return total;
  }
};

struct SourceReport {
  std::string name;
  int64_t labels = 0;
};

struct PointTraffic {
  int64_t judged = 0;  // Fewer than the window's events while the point is newer than it.
  int64_t flagged = 0;
  std::optional<double> threshold;  // If all of the segment's events have the same.
  std::optional<RateBand> band;

  [[nodiscard]] std::optional<double> FlaggedRate() const {
    return Ratio(static_cast<double>(flagged), static_cast<double>(judged));
  }
};

// The events from one score up to the next band's.
struct ScoreBand {
  double from = 0;
  int64_t events = 0;
};

struct TrafficRow {
  std::string segment;
  std::string window;
  Span span;
  int64_t events = 0;
  std::vector<PointTraffic> points;
  std::vector<ScoreBand> bands;  // Only for `all`.
};

enum class Basis : uint8_t { kObserved, kMature };

[[nodiscard]] constexpr std::string_view Name(Basis basis) {
  return basis == Basis::kObserved ? "observed" : "mature";
}

// Which of a span's events are in its quality figures. These counts are unweighted.
struct Coverage {
  int64_t events = 0;
  int64_t blocked = 0;
  int64_t counted = 0;          // Not blocked, and labeled or presumed negative.
  bool unblocked_only = false;  // Some events were blocked, and none stand in for them.

  [[nodiscard]] std::optional<double> LabelCoverage() const {
    return Ratio(static_cast<double>(counted), static_cast<double>(events));
  }
};

struct QualityRow : Coverage {
  std::string segment;
  std::string window;
  Basis basis = Basis::kObserved;
  Span span;
  Evaluation evaluation;
};

struct VersionPoint {
  std::optional<bool> approved;        // None if the point names no versions.
  std::optional<double> flagged_rate;  // In the version's first week.
  std::optional<double> previous_flagged_rate;
  std::optional<double> matching_threshold;  // That would give the previous rate.
};

struct VersionReport {
  std::string name;
  Time since;
  std::optional<std::string> previous;
  std::vector<VersionPoint> points;
};

struct Change {
  using Value = std::variant<std::monostate, double, std::string>;

  Time time;
  std::string what;
  std::string point;  // Empty for a model version.
  Value from;
  Value to;
};

// Why a basis has no figures.
struct MissingBasis {
  Basis basis = Basis::kObserved;
  std::string reason;
  std::optional<Time> expected;
};

struct MonitorReport {
  std::string name;
  Time clock;
  bool caught_up = false;
  Counts counts;
  std::vector<SourceReport> sources;
  std::vector<PointSpec> points;  // Rows list their points in this order.
  std::vector<int64_t> flagged;   // By each point, ever, with each id as it was first taken in.
  std::vector<TrafficRow> traffic;
  std::vector<QualityRow> quality;
  std::vector<MissingBasis> missing_bases;
  std::vector<Episode> alerts;  // Oldest first.
  std::vector<AlertStatus> alert_statuses;
  std::vector<VersionReport> versions;
  std::vector<Change> changes;  // Oldest first.
  size_t histogram_bytes = 0;
};

}  // namespace cutoffd
