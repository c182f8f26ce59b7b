#include "core/forecast/unseen_change.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/stats/intervals.h"

namespace cutoffd {
namespace {

// The relative standard deviation of a change that no label has shown. Its 95% interval runs from
// about half the level to nearly twice it.
constexpr double kUnseenChange = 0.35;
// Evasion is tried in these steps, up to three quarters of the flagged frauds. An interval that
// allowed for any at all would say nothing until labels came.
constexpr double kEvasionStep = 0.01;
constexpr size_t kEvasionSteps = 75;

// A fraud that evades takes its high score with it, and so about a third of a report from those
// that the flagged events are expected to draw. More have moved than are missed.
constexpr double kMovedPerMissing = 1.5;

// Quasi-Poisson, if `factor` times the reports were due.
double LogLikelihood(const OwnReports& own, double factor) {
  return (own.reported * std::log(factor) - own.due.weight * factor) / own.due.Unit();
}

}  // namespace

OwnReports::OwnReports(const Development& development, CohortRange range,
                       std::optional<double> level) {
  for (size_t d = range.first; d < range.end; ++d) {
    const Mass total = development.expected[d] * level.value_or(development.levels[d].mean);
    reported += development.reported[d].weight;
    due += total * development.share_reported[d];
    pending += total.weight * development.share_pending[d];
    eventual += total.weight;
  }
}

double UnseenError(const OwnReports& own) {
  const double prior = 1 / (kUnseenChange * kUnseenChange);
  const double shape = prior + own.reported / own.due.Unit();
  const double rate = prior + own.due.EffectiveCount();
  return std::abs(own.pending) *
         std::hypot(std::sqrt(shape) / rate, (shape / rate - 1) / kIntervalZ);
}

double GainByEvasion(const OwnReports& unflagged, const OwnReports& flagged) {
  return kMovedPerMissing * Ratio(flagged.eventual, unflagged.eventual).value_or(0);
}

double UnseenEvasion(const OwnReports& unflagged, const OwnReports& flagged) {
  const double gain = GainByEvasion(unflagged, flagged);
  std::array<double, kEvasionSteps + 1> fits{};
  for (size_t step = 0; step < fits.size(); ++step) {
    const double share = kEvasionStep * static_cast<double>(step);
    fits[step] = LogLikelihood(flagged, 1 - share) + LogLikelihood(unflagged, 1 + gain * share);
  }
  const double least = std::ranges::max(fits) - kIntervalZ * kIntervalZ / 2;
  size_t step = kEvasionSteps;
  while (fits[step] < least) --step;
  return kEvasionStep * static_cast<double>(step);
}

}  // namespace cutoffd
