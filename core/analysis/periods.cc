#include "core/analysis/periods.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace cutoffd {
namespace {

// A share that is all but 0 says nothing of how the classes compare.
constexpr double kLeastReported = 0.01;
// A shared step adds about this share to the events that are flagged.
constexpr double kStepGrowth = 0.02;

Mass Reweighted(const Mass& mass, double factor) {
  return {mass.weight * factor, mass.square * factor * factor, mass.amount * factor};
}

// Descending, and with no events.
std::vector<Step> CoarseSteps(const Evidence& whole) {
  std::vector<Step> steps;
  double above = 0;
  double events = 0;
  double scores = 0;
  for (size_t i = 0; i < whole.steps.size(); ++i) {
    const JudgedStep& fine = whole.steps[i];
    events += fine.events;
    scores += fine.events * fine.step.score;
    if (i + 1 < whole.steps.size() && (whole.steps[i + 1].step.threshold == fine.step.threshold ||
                                       events <= kStepGrowth * above)) {
      continue;
    }
    steps.push_back({fine.step.threshold, Ratio(scores, events).value_or(fine.step.score)});
    above += events;
    events = scores = 0;
  }
  return steps;
}

}  // namespace

Period TakePeriod(const Forecaster& forecaster, SegmentId segment, Span span, Basis basis) {
  Period period{forecaster.Take(segment, span)};
  if (basis != Basis::kEstimated) return period;
  const SegmentForecast& all = forecaster.OfAll();
  for (size_t of_class = 0; of_class < all.classes.size(); ++of_class) {
    for (const size_t group : {kUnflagged, kFlagged}) {
      const Development& development = all.classes[of_class][group];
      double reported = 0;
      double eventual = 0;
      for (size_t d = 0; d < all.cohorts.size(); ++d) {
        const Cohort& cohort = all.cohorts[d];
        if (cohort.slice.start < span.start || cohort.slice.start >= span.end) continue;
        reported += cohort.weight[group] * development.share_reported[d];
        eventual +=
            cohort.weight[group] * (development.share_reported[d] + development.share_pending[d]);
      }
      period.reported[of_class][group] =
          std::max(Ratio(reported, eventual).value_or(1), kLeastReported);
    }
  }
  return period;
}

Evidence Thinned(const Period& period, const MonitorSpec& spec) {
  Evidence evidence = Read(period.excerpt, spec).evidence;
  const auto& [positives, negatives] = period.reported;
  const double kept = std::min(std::ranges::min(positives), std::ranges::min(negatives));
  for (JudgedStep& judged : evidence.steps) {
    const size_t group = judged.flagged != 0 ? kFlagged : kUnflagged;
    Step& step = judged.step;
    double of_negatives = kept / negatives[group];
    if (spec.unlabeled == Unlabeled::kNegative) {
      // The positives that are still to be reported are among the presumed negatives.
      const double unreported = step.positive.weight * (1 / positives[group] - 1);
      of_negatives *= std::max(1 - Ratio(unreported, step.negative.weight).value_or(0), 0.0);
    }
    step.positive = Reweighted(step.positive, kept / positives[group]);
    step.negative = Reweighted(step.negative, of_negatives);
  }
  return evidence;
}

void ShareSteps(std::span<Evidence> periods, const Evidence& whole) {
  const std::vector<Step> coarse = CoarseSteps(whole);
  using StepKey =
      std::tuple<size_t, TierSet, TierSet, TierSet>;  // A coarse step, and the verdicts.
  std::map<StepKey, std::vector<JudgedStep>> sums;    // For each period.
  for (size_t period = 0; period < periods.size() && !coarse.empty(); ++period) {
    size_t place = 0;
    auto sum = sums.end();
    for (const JudgedStep& fine : periods[period].steps) {
      while (place + 1 < coarse.size() && fine.step.threshold < coarse[place].threshold) ++place;
      const StepKey key{place, fine.judged, fine.flagged, fine.flagged_today};
      if (sum == sums.end() || sum->first != key) {
        const JudgedStep empty{coarse[place], 0, fine.judged, fine.flagged, fine.flagged_today};
        sum = sums.try_emplace(key, periods.size(), empty).first;
      }
      sum->second[period] += fine;
    }
  }
  for (size_t period = 0; period < periods.size(); ++period) {
    Evidence shared{
        .scale = whole.scale, .days = periods[period].days, .unseen_from = whole.unseen_from};
    for (const auto& [key, sum] : sums) shared.steps.push_back(sum[period]);
    periods[period] = std::move(shared);
  }
}

}  // namespace cutoffd
