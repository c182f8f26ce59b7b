#include "core/alert/clustering.h"

#include <cmath>
#include <utility>

namespace cutoffd {
namespace {

constexpr double kDailyFade = 0.9;  // So the usual size is that of a week or two.
// The median day of independent events seldom shows more.
constexpr double kDispersionByChance = 1.05;
// The median day has few large clusters, so the largest of a year lies far beyond what it shows.
// This was fitted to cards whose numbers of payments are log-normal.
constexpr double kRunPerDispersion = 80;
// The relative change of a share from one hour to the next that is put down to the seasons.
constexpr double kHourlySwing = 0.1;
// In events. The hours are weak evidence, so they excuse less than the labels do.
constexpr double kLongestRunByHours = 30;
// Fitted to the same cards.
constexpr double kRunPerFraudClustering = 15;
// In events. A run that is longer is an attack, however the frauds cluster.
constexpr double kLongestRun = 45;

}  // namespace

void ShareDispersion::Observe(const Fraction& counts) {
  if (counts.whole == 0) return;
  counts_ += counts;
  ++periods_;
  if (last_.whole > 0) {
    // Each difference counts by the inverse of its variance, squared, so that the periods with few
    // events, which cannot hold a large cluster, count for little.
    const double spread =
        1 / std::min(counts.whole, UsualSize()) + 1 / std::min(last_.whole, UsualSize());
    const double share = counts.part / counts.whole;
    const double last_share = last_.part / last_.whole;
    // Half the chance that two events, one of each period, differ.
    const double variance = (share * (1 - last_share) + last_share * (1 - share)) / 2;
    dispersion_.Add(std::pow((share - last_share) / spread, 2),
                    variance * (1 / counts.whole + 1 / last_.whole) / (spread * spread));
  }
  last_ = counts;
}

void ShareDispersion::EndDay() {
  dispersion_.EndDay();
  counts_ = counts_.Times(kDailyFade);
  periods_ *= kDailyFade;
}

void Clustering::Observe(const TickTime& time, const Fraction& counts) {
  hour_ += counts.Times(1 / DesignEffect(counts.whole));
  ticks_.Observe(counts);
  if (time.end == FloorTo(time.end, kHour)) hours_.Observe(std::exchange(hour_, {}));
  if (!time.EndsDay()) return;
  ticks_.EndDay();
  hours_.EndDay();
}

double Clustering::DesignEffect(double events, const Clustering* whole) const {
  const double usual = std::max(ticks_.Usual(), whole != nullptr ? whole->ticks_.Usual() : 1);
  return std::min(1 + (usual - 1) * std::max(events / ticks_.UsualSize(), 1.0),
                  std::max(events, 1.0));
}

double Clustering::LongestRun(double fraud_clustering) const {
  // Where flags are many, the seasons alone add to the dispersion from hour to hour.
  const double without_runs =
      kDispersionByChance + kHourlySwing * kHourlySwing * hours_.UsualPart();
  const double by_hours = std::min(
      kRunPerDispersion * (hours_.Usual() - without_runs) * ticks_.Usual(), kLongestRunByHours);
  const double by_labels = std::min(kRunPerFraudClustering * (fraud_clustering - 1), kLongestRun);
  return std::max({0.0, by_hours, by_labels}) / ticks_.Usual();
}

}  // namespace cutoffd
