#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "core/alert/episode.h"
#include "core/analysis/rows.h"
#include "core/report/audit.h"
#include "core/series/counts.h"

// The plain value that a monitor hands out. Metrics, JSON and text are views of it.
namespace cutoffd {

struct SourceReport {
  std::string name;
  int64_t labels = 0;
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
  std::vector<PointAdvice> advice;           // For each point.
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

  // The row of `all` that the advice goes by or else has the most to say: mature if that has
  // events, and the longest. Null if none has any.
  [[nodiscard]] const QualityRow* SoundestRow() const {
    const auto weight = [&](const QualityRow& row) {
      const bool usable = row.segment == kAllSegmentName && row.counted > 0;
      const bool advises =
          !advice.empty() && advice[0].basis == row.basis && advice[0].window == row.window;
      return std::tuple(usable, advises, row.basis == Basis::kMature,
                        row.basis == Basis::kEstimated, row.counted);
    };
    const auto row = std::ranges::max_element(quality, {}, weight);
    return row != quality.end() && std::get<0>(weight(*row)) ? &*row : nullptr;
  }
};

}  // namespace cutoffd
