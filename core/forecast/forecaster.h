#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/forecast/delay_curve.h"
#include "core/forecast/dispersion.h"
#include "core/forecast/level.h"
#include "core/forecast/pending.h"
#include "core/forecast/rates.h"
#include "core/model/basis.h"

// Predicts the labels that recent events still have coming, in the manner of Bornhuetter-Ferguson:
// a cohort keeps the reports that it has, and gains its expected total times the share that is not
// yet due. The shares come from chain_ladder.h. The expected total is the long-run rate at each
// score (rates.h) times the cohort's level (level.h).
namespace cutoffd {

// The time over which a monitor's outcomes are followed: a day, unless its labels take longer than
// two months.
[[nodiscard]] Duration PeriodOf(const MonitorSpec& spec);

// The reports of one class for one group of a segment's events. Its lists have an item for each
// cohort.
struct Development {
  const DelayCurve* curve = nullptr;
  ReportRates rates;  // In the long run.
  Dispersion dispersion;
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
  // Positives and, under `unlabeled: unknown`, negatives.
  std::vector<ByGroup<Development>> classes;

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
  // Learned from `all`. Segments borrow them, since a cluster mostly lies within one.
  [[nodiscard]] const ByClass<Dispersion>& Dispersions() const { return dispersions_; }
  [[nodiscard]] DesignEffects Effects() const {
    return {dispersions_[kPositives].clustering, dispersions_[kNegatives].clustering};
  }
  // History::Take, with what is known of how the labels cluster. All figures are read through this.
  [[nodiscard]] Excerpt Take(SegmentId segment, Span span) const;
  // Of the curves that some reports or the config stand behind.
  [[nodiscard]] std::vector<DelayReport> Delays() const;

 private:
  [[nodiscard]] std::optional<MissingBasis> WhyMissing() const;
  // Learns one class's curves and long-run rates from `all`, by the dispersion known so far.
  void LearnClass(size_t of_class);
  // Fills in developments that have only their curve, rates and dispersion.
  // Flagged events are reported sooner, so a jump in their level is a sign of one among the rest.
  void DevelopGroups(ByGroup<Development>& developments, std::span<const Cohort> cohorts) const;
  void DevelopGroup(Development& development, std::span<const Cohort> cohorts,
                    const Development* flagged) const;

  const MonitorSpec* spec_;
  const History* history_;
  Span span_;
  std::vector<ByGroup<DelayCurve>> curves_;
  ByClass<Dispersion> dispersions_;
  SegmentForecast all_;
  std::optional<MissingBasis> missing_;
};

}  // namespace cutoffd
