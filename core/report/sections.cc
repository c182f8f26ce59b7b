#include "core/report/sections.h"

#include <algorithm>

#include "core/alert/flagged_rate_shift.h"

namespace cutoffd {

void AddTotals(MonitorReport& report, const MonitorSpec& spec, const Sources& sources,
               const Totals& totals) {
  report.name = spec.name;
  report.points = spec.points;
  for (const WindowSpec& window : spec.QualityWindowsByLength())
    report.quality_windows.push_back(window.name);

  report.counts = totals.GetCounts();
  const std::span<const int64_t> labels = totals.LabelsBySource();
  for (size_t place = 0; place < spec.sources.size(); ++place) {
    const SourceId id = sources.IdAt(place);
    report.sources.push_back({spec.sources[place].name, id < labels.size() ? labels[id] : 0});
  }
  for (size_t tier = 0; tier < spec.points.size(); ++tier)
    report.flagged.push_back(totals.Flagged(tier));
}

void AddAlerts(MonitorReport& report, const MonitorSpec& spec, const Alerts& alerts) {
  report.alerts = alerts.AllEpisodes();
  report.alert_statuses = alerts.Statuses();
  for (TrafficRow& row : report.traffic) {
    for (size_t tier = 0; tier < row.points.size(); ++tier) {
      row.points[tier].band = FlaggedBand(spec, alerts, row.segment, spec.points[tier].name,
                                          row.span.end - row.span.start);
    }
  }
}

void AddChanges(MonitorReport& report, const Audit& audit, const History& history) {
  report.changes.assign(audit.Entries().begin(), audit.Entries().end());
  for (const Version& version : history.VersionList()) {
    if (!version.previous) continue;
    report.changes.push_back({.time = version.first,
                              .what = std::string(kVersionField),
                              .from = {.text = version.previous},
                              .to = {.text = version.name}});
  }
  std::ranges::stable_sort(report.changes, {}, &AuditEntry::time);
}

}  // namespace cutoffd
