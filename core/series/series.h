#pragma once

#include "core/series/history.h"
#include "core/series/ticks.h"
#include "core/series/totals.h"
#include "core/series/volume.h"

namespace cutoffd {

// All of a monitor's sums. Add is the only way in for scores and labels, so that each sum sees the
// same changes. Forecasts, analyses, detectors and reports only read them.
struct Series {
  // `catalog` must outlive this. Configure must follow.
  Series(const Catalog& catalog, const StateRecords& stored);
  // Lists what has changed since the last call.
  void Save(StateChanges& changes);
  // `spec` must last until the next call.
  void Configure(const MonitorSpec& spec, bool thresholds_changed);

  void Add(const Change& change) {
    history.Add(change);
    ticks.Add(change);
    totals.Add(change);
  }

  // Closes the oldest tick, if it ends by `until`, and hands it over.
  [[nodiscard]] std::optional<Tick> CloseTick(Time until);

  History history;  // By the time of the score, for windows.
  Ticks ticks;      // The last minutes, for the traffic detectors.
  Totals totals;    // Since the monitor began.
  Volume volume;    // Of the ticks that have closed.
  bool volume_saved = true;
};

}  // namespace cutoffd
