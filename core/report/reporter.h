#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/recommendation.h"
#include "core/forecast/forecaster.h"
#include "core/model/spec.h"
#include "core/report/report.h"
#include "core/series/history.h"

namespace cutoffd {

// Segments' quality figures are most of the work of a report, so they may be refreshed less often.
enum class Refresh : uint8_t { kEverything, kAllButSegmentQuality };

// Turns a history into the rows of a report, reusing those that cannot have changed.
// A new spec needs a new reporter.
class Reporter {
 public:
  // Fills in the clock, the rows, the advice, the versions and the missing bases. A segment is
  // listed while any of its windows holds an event. `history` must be packed.
  [[nodiscard]] MonitorReport Windows(const MonitorSpec& spec, const History& history,
                                      bool labels_unhealthy, Refresh refresh);

 private:
  // All that rows depend on.
  struct Stamp {
    uint64_t revision = 0;
    Time hour;  // Labels may be overdue by the clock alone, so estimates can change with it.
    bool labels_unhealthy = false;

    bool operator==(const Stamp&) const = default;
  };
  struct Kept {
    Stamp stamp;
    std::vector<std::optional<History::ExcerptRevision>> cells;  // Of the rows that are mature.
    std::vector<QualityRow> rows;

    // Blanks the rows that may have changed.
    void Renew(Stamp now, const std::vector<QualityRow>& blank, const History& history,
               SegmentId segment, GroundsReader& grounds);
  };

  Stamp stamp_;
  std::unique_ptr<Forecaster> forecaster_;
  std::optional<GroundsReader> grounds_;  // It reads through `forecaster_`.
  std::vector<PointAdvice> advice_;
  std::map<std::string, Kept> quality_;  // By segment.
  uint64_t segments_revision_ = 0;
  size_t rows_listed_ = 0;
  Stamp versions_stamp_;
  std::vector<VersionReport> versions_;
};

}  // namespace cutoffd
