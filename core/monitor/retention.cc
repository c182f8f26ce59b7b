#include "core/monitor/retention.h"

#include <algorithm>

namespace cutoffd {
namespace {

constexpr Duration kTimeToUndo = 7 * kDay;

}  // namespace

void Retention::Configure(const MonitorSpec& spec, Time newest) {
  const Duration ids = spec.horizon + kIdGrace;
  Duration anything = std::max(
      ids, spec.maturity.value_or(Duration()) + spec.QualityWindowsByLength().back().length);
  for (const WindowSpec& window : spec.traffic_windows)
    anything = std::max(anything, window.length);

  if (ids < needed_for_ids_ || anything < needed_for_anything_) shrinks_at_ = newest + kTimeToUndo;
  needed_for_ids_ = ids;
  needed_for_anything_ = anything;
  ids_ = std::max(ids_, ids);
  anything_ = std::max(anything_, anything);
  if (ids_ == ids && anything_ == anything) shrinks_at_.reset();
}

void Retention::Advance(Time mark) {
  if (!shrinks_at_ || mark < *shrinks_at_) return;
  ids_ = needed_for_ids_;
  anything_ = needed_for_anything_;
  shrinks_at_.reset();
}

}  // namespace cutoffd
