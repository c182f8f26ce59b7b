#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/analysis/evaluation.h"
#include "core/model/event.h"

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

enum class Basis : uint8_t { kObserved, kMature, kEstimated };
inline constexpr std::array kBases = {Basis::kObserved, Basis::kMature, Basis::kEstimated};

[[nodiscard]] constexpr std::string_view Name(Basis basis) {
  constexpr std::array<std::string_view, kBases.size()> kNames = {"observed", "mature",
                                                                  "estimated"};
  return kNames.at(static_cast<size_t>(basis));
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
  // The share of the events whose outcomes can never be seen, and that none stand in for.
  [[nodiscard]] std::optional<double> Unobserved() const {
    return Ratio(unblocked_only ? static_cast<double>(blocked) : 0, static_cast<double>(events));
  }
};

// How much of what a span's events will have been labeled by the final age is known by now.
struct Completeness {
  std::optional<double> positives;
  std::optional<double> negatives;  // Only under `unlabeled: unknown`.
  // Of the positives in the estimate, the share that is assumed and not learned.
  std::optional<double> prior_share;

  // Whether one class is so far ahead that the figures of labeled events alone mislead.
  [[nodiscard]] bool IsLopsided() const {
    return positives && negatives &&
           std::min(*positives, *negatives) < 0.9 * std::max(*positives, *negatives);
  }
};

// When one class's labels come, for flagged or for unflagged events.
struct DelayReport {
  bool positive = true;
  bool flagged = false;
  double reports = 0;
  double prior_share = 0;
  double after_maturity = 0;  // The share that comes on top of those, by the horizon.
  std::vector<std::pair<Duration, double>> shares;  // By age.
};

struct QualityRow : Coverage {
  std::string segment;
  std::string window;
  Basis basis = Basis::kObserved;
  Span span;
  Evaluation evaluation;
  Completeness completeness;
};

// A figure of a version and of the one before it, whose labels count only as far as they would have
// come at the ages of the newer one's events.
struct AtEqualAge {
  enum class Finding : uint8_t { kUnknown, kSimilar, kBetter, kWorse };

  std::optional<double> own;
  std::optional<double> previous;
  Finding finding = Finding::kUnknown;
};

[[nodiscard]] constexpr std::string_view Name(AtEqualAge::Finding finding) {
  constexpr std::array<std::string_view, 4> kNames = {"unknown", "similar", "better", "worse"};
  return kNames.at(static_cast<size_t>(finding));
}

struct VersionPoint {
  std::optional<bool> approved;        // None if the point names no versions.
  std::optional<double> flagged_rate;  // In the version's first week.
  std::optional<double> previous_flagged_rate;
  std::optional<double> matching_threshold;  // That would give the previous rate.
  AtEqualAge precision;
  AtEqualAge recall;
};

struct VersionReport {
  std::string name;
  Time since;
  std::optional<std::string> previous;
  std::vector<VersionPoint> points;
  AtEqualAge roc_auc;
};

struct AuditEntry {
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
  std::vector<std::string> quality_windows;  // Shortest first.
  std::vector<TrafficRow> traffic;
  std::vector<QualityRow> quality;
  std::vector<MissingBasis> missing_bases;
  std::vector<DelayReport> delays;
  std::vector<Episode> alerts;  // Oldest first.
  std::vector<AlertStatus> alert_statuses;
  std::vector<VersionReport> versions;
  std::vector<AuditEntry> changes;  // Oldest first.
  size_t histogram_bytes = 0;
  uint64_t segments_revision = 0;  // Under one spec, it changes whenever segments' quality rows do.

  // The row of `all` that has the most to say: mature if that has events, and the longest. Null if
  // none has any.
  [[nodiscard]] const QualityRow* SoundestRow() const {
    const auto weight = [](const QualityRow& row) {
      const bool usable = row.segment == kAllSegmentName && row.counted > 0;
      return std::tuple(usable, row.basis == Basis::kMature, row.basis == Basis::kEstimated,
                        row.counted);
    };
    const auto row = std::ranges::max_element(quality, {}, weight);
    return row != quality.end() && std::get<0>(weight(*row)) ? &*row : nullptr;
  }
};

}  // namespace cutoffd
