#pragma once

#include <memory>
#include <string>

#include "daemon/export/scrape.h"
#include "daemon/status.h"

// The metrics of docs/metrics.md.
namespace cutoffd {

// The body of /metrics. With no status yet, it has only the process's own series.
[[nodiscard]] std::string MetricsText(const Status* status);

// Segments' quality figures are most of a scrape, and seldom change. So the status holds them
// ready.
[[nodiscard]] std::shared_ptr<const LastingSeries> SegmentQualitySeries(
    std::span<const MonitorReport> monitors);

void AddMonitorMetrics(Scrape& scrape, const MonitorReport& monitor);
void AddQualityMetrics(Scrape& scrape, const MonitorReport& monitor, const QualityRow& row,
                       const Scrape::Labels& labels);

}  // namespace cutoffd
