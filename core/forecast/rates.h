#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/forecast/cohorts.h"

// How often events of each score come to be reported. The rates start from what the scores claim,
// and move towards the reports as far as those outweigh a prior (gamma-Poisson shrinkage).
namespace cutoffd {

// The share of one group's events, at each score, that come to be reported as one class.
class ReportRates {
 public:
  ReportRates() = default;
  // What the scores claim or, for raw ones, what is usual at their ranks among these cohorts.
  // Every mass that it gives or learns from has the design effect `clustering`.
  ReportRates(Scale scale, std::span<const Cohort> cohorts, size_t of_class, size_t group,
              double clustering = 1);

  [[nodiscard]] size_t Group() const { return group_; }
  [[nodiscard]] double At(Bin two_digits) const { return rates_[Place(two_digits)]; }
  // The mean amount of those reported, over that of all events with their scores.
  [[nodiscard]] double AmountRatio() const { return amount_ratio_; }

  // A cohort's reports so far, and those that it would have with all of its labels.
  [[nodiscard]] Mass Reported(const Cohort& cohort) const;
  [[nodiscard]] Mass Expected(const Cohort& cohort) const;

  // Both move the rates towards what the cohorts show, each of which should have `shares` of its
  // expected reports. The first moves them all alike. The second moves each band of scores, and
  // leaves the total.
  void FitLevel(std::span<const Cohort> cohorts, std::span<const double> shares);
  void FitShape(std::span<const Cohort> cohorts, std::span<const double> shares);

  // Frauds that evade the model score as other events do. This gives the share of the cohorts'
  // reports that are spread like that, beyond what the rates expect, and its standard error:
  // the posterior mean and deviation of a mixture weight. `prior_odds` are those of any evasion.
  [[nodiscard]] std::pair<double, double> FitEvasion(std::span<const Cohort> cohorts,
                                                     double prior_odds) const;
  // With that share of the cohorts' reports spread evenly over their events.
  [[nodiscard]] ReportRates WithEvasion(std::span<const Cohort> cohorts, double share) const;

 private:
  // Of the group's events.
  [[nodiscard]] double MeanRate(std::span<const Cohort> cohorts) const;
  [[nodiscard]] size_t Place(Bin bin) const { return bins_->TwoDigitPlace(bin); }

  const Bins* bins_ = nullptr;
  size_t class_ = 0;
  size_t group_ = 0;
  std::vector<double> rates_;
  double amount_ratio_ = 1;
  double clustering_ = 1;
};

}  // namespace cutoffd
