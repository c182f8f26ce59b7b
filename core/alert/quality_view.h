#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/forecast/forecaster.h"
#include "core/model/basis.h"
#include "core/model/spec.h"
#include "core/series/history.h"

namespace cutoffd {

// The labeled events of one segment over one span.
struct LabeledWindow {
  std::string name;  // As in "the mature 7d window".
  Span span;
  Reading reading;
  Sweep sweep;
};

// What the quality detectors look at, each part read at most once. `history` must be packed.
class QualityView {
 public:
  QualityView(const MonitorSpec& spec, const History& history)
      : spec_(&spec), history_(&history), forecaster_(spec, history) {}

  [[nodiscard]] const Forecaster& GetForecaster() const { return forecaster_; }

  // These two are `mature` where there is a maturity, since `observed` can be biased.
  [[nodiscard]] const LabeledWindow& Longest(SegmentId segment = kAllSegment);
  // The shortest window of a week or more, so that days of the week do not count as change.
  [[nodiscard]] const LabeledWindow& Week();
  // The shortest window with enough events, on the basis that ends latest.
  [[nodiscard]] const LabeledWindow& Freshest();
  [[nodiscard]] LabeledWindow Over(Span span, SegmentId segment = kAllSegment) const;
  // The events of `all` in a window, but for those of a part of it that cuts no slice.
  [[nodiscard]] LabeledWindow Without(const LabeledWindow& window, Span part) const;

 private:
  [[nodiscard]] const LabeledWindow& Of(const WindowSpec& window, Basis basis,
                                        SegmentId segment = kAllSegment);

  const MonitorSpec* spec_;
  const History* history_;
  Forecaster forecaster_;
  std::map<std::tuple<Duration, Basis, SegmentId>, LabeledWindow> read_;
};

}  // namespace cutoffd
