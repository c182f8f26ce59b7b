#pragma once

#include "core/alert/alerts.h"
#include "core/report/report.h"
#include "core/series/totals.h"

// The parts of a report that are only copied. They follow Reporter::Windows, in this order.
namespace cutoffd {

void AddTotals(MonitorReport& report, const MonitorSpec& spec, const Sources& sources,
               const Totals& totals);
// With the flagged rate's band for each traffic row.
void AddAlerts(MonitorReport& report, const MonitorSpec& spec, const Alerts& alerts);
// Of settings, and of the model version.
void AddChanges(MonitorReport& report, const Audit& audit, const History& history);

}  // namespace cutoffd
