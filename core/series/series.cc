#include "core/series/series.h"

#include "core/state/tagged.h"

namespace cutoffd {
namespace {

constexpr std::string_view kTicksRecord = "ticks";
constexpr std::string_view kTotalsRecord = "totals";

}  // namespace

Series::Series(const Catalog& catalog, const StateRecords& stored) : history(catalog, stored) {
  LoadRecord(stored, kTicksRecord, ticks);
  LoadRecord(stored, kTotalsRecord, totals);
}

void Series::Save(StateChanges& changes) {
  history.Save(changes);
  SaveRecord(changes, kTicksRecord, ticks);
  SaveRecord(changes, kTotalsRecord, totals);
}

void Series::Configure(const MonitorSpec& spec, bool thresholds_changed) {
  history.Configure(spec);
  ticks.Configure(spec, thresholds_changed);
  totals.Configure(spec.points);
}

}  // namespace cutoffd
