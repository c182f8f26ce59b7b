#include "core/series/series.h"

#include <utility>

#include "core/state/tagged.h"

namespace cutoffd {
namespace {

constexpr std::string_view kTicksRecord = "ticks";
constexpr std::string_view kTotalsRecord = "totals";
constexpr std::string_view kVolumeRecord = "volume";

}  // namespace

Series::Series(const Catalog& catalog, const StateRecords& stored) : history(catalog, stored) {
  LoadRecord(stored, kTicksRecord, ticks);
  LoadRecord(stored, kTotalsRecord, totals);
  LoadRecord(stored, kVolumeRecord, volume);
}

void Series::Save(StateChanges& changes) {
  history.Save(changes);
  SaveRecord(changes, kTicksRecord, ticks);
  SaveRecord(changes, kTotalsRecord, totals);
  if (!std::exchange(volume_saved, true)) SaveRecord(changes, kVolumeRecord, volume);
}

void Series::Configure(const MonitorSpec& spec, bool thresholds_changed) {
  history.Configure(spec);
  ticks.Configure(spec, thresholds_changed);
  totals.Configure(spec.points);
}

std::optional<Tick> Series::CloseTick(Time until) {
  std::optional<Tick> tick = ticks.CloseNext(until);
  if (!tick) return tick;
  // Records that came but were rejected have an alert of their own, and are no silence.
  volume.Add(tick->time, tick->counts.Scores() + tick->counts.rejected_scores);
  volume_saved = false;
  tick->time.surplus = volume.SurplusShare();
  return tick;
}

}  // namespace cutoffd
