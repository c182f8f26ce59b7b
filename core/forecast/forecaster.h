#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/forecast/delay_curve.h"
#include "core/forecast/level.h"
#include "core/forecast/pending.h"
#include "core/forecast/rates.h"
#include "core/model/basis.h"

namespace cutoffd {

// The time over which a monitor's outcomes are followed: a day, unless its labels take longer than
// two months.
[[nodiscard]] Duration PeriodOf(const MonitorSpec& spec);

// The reports of one class for one group of a segment's events. Its lists have an item for each
// cohort.
struct Development {
  const DelayCurve* curve = nullptr;
  Rates rates;  // In the long run.
  std::vector<Mass> reported;
  std::vector<Mass> expected;  // At those rates, by the final age.
  std::vector<double> share_reported;
  std::vector<double> share_pending;
  std::vector<Level> levels;
};

// One segment's recent cohorts, and what they still have coming.
struct SegmentForecast {
  Time recent;  // The cohorts from here on show where frauds score today.
  std::vector<Cohort> cohorts;
  std::vector<ByGroup<Development>>
      classes;  // Positives and, under `unlabeled: unknown`, negatives.

  [[nodiscard]] Pending In(Span span) const;
};

// What a monitor's history says of the labels still to come. docs/bases.md has the method.
// The spec and the packed history must not change while it is used, and forecasts must not outlive
// it.
class Forecaster {
 public:
  // It saves time to give up an earlier one of the same spec and history.
  Forecaster(const MonitorSpec& spec, const History& history,
             std::unique_ptr<Forecaster> earlier = nullptr);
  Forecaster(const Forecaster&) = delete;
  Forecaster& operator=(const Forecaster&) = delete;
  ~Forecaster() = default;

  // Why there is no `estimated` basis, if there is none.
  [[nodiscard]] const std::optional<MissingBasis>& Missing() const { return missing_; }
  // These have no classes while there are no events or no label sources.
  [[nodiscard]] const SegmentForecast& OfAll() const { return all_; }
  [[nodiscard]] SegmentForecast Of(SegmentId segment) const;
  // Of the curves that some reports or the config stand behind.
  [[nodiscard]] std::vector<DelayReport> Delays() const;

 private:
  [[nodiscard]] std::optional<MissingBasis> WhyMissing() const;
  // Flagged events are reported sooner, so a jump in their level is a sign of one among the rest.
  void Follow(ByGroup<Development>& developments, std::span<const Cohort> cohorts) const;
  void Follow(Development& development, std::span<const Cohort> cohorts,
              const Development* flagged) const;

  const MonitorSpec* spec_;
  const History* history_;
  Span span_;
  std::vector<ByGroup<DelayCurve>> curves_;
  SegmentForecast all_;
  std::optional<MissingBasis> missing_;
};

}  // namespace cutoffd
