#include "core/alert/score_drift.h"

#include <fmt/core.h>

#include <numeric>

#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr size_t kSample = 1000;
constexpr std::array<double, kDriftBands - 1> kQuantiles = {0.1, 0.2, 0.3, 0.4,  0.5, 0.6,
                                                            0.7, 0.8, 0.9, 0.95, 0.99};
constexpr size_t kReferenceHours = 2 * kHoursPerWeek;
constexpr size_t kLongestWeekend = 100;  // In hours, with the time to fire and to clear.
constexpr double kLeastEvents = 100;
// Quantiles of a chi-square of 11 degrees: one in 400,000, and its mean.
constexpr double kFiringChiSquare = 47;
constexpr double kMeanChiSquare = 11;
// Until a weekend has been seen, and in special periods.
constexpr double kWideFloor = 0.1;

double Total(const auto& counts) { return std::accumulate(counts.begin(), counts.end(), 0.0); }

}  // namespace

std::optional<size_t> ScoreDrift::BandOf(Bin bin) {
  if (!edges_.empty()) [[likely]] {
    return std::ranges::count_if(edges_, [&](Bin edge) { return edge < bin; });
  }
  sample_.push_back(bin);
  if (sample_.size() == kSample) {
    std::ranges::sort(sample_);
    for (const double share : kQuantiles)
      edges_.push_back(sample_[static_cast<size_t>(share * kSample)]);
    sample_ = {};
  }
  return std::nullopt;
}

std::optional<Finding> ScoreDrift::Step(const TickTime& moment, const StepCounts& counts,
                                        double min_psi) {
  std::optional<Finding> finding;
  if (hours_.empty() || hours_.front().slot != moment.slot) {
    if (firing_ && !hours_.empty() && episode_.size() <= kLongestWeekend)
      episode_.push_back(hours_.front());
    finding = Judge(min_psi);
    if (hours_.size() == 24) {
      Learn(hours_.back());
      hours_.pop_back();
    }
    hours_.push_front({.slot = moment.slot, .special = moment.special});
  }
  for (size_t band = 0; band < kDriftBands; ++band) {
    hours_.front().counts[band] += static_cast<double>(counts.bands[band]);
  }
  return finding;
}

const ScoreDrift::Shares& ScoreDrift::ReferenceFor(const Hour& hour) const {
  const Shares& usual = reference_[hour.slot % 24];
  const auto odd = odd_.find(hour.slot);
  const auto gap = [&](const Shares& reference) {
    const double scale = Total(hour.counts) / (Total(reference) + 1e-9);
    double sum = 0;
    for (size_t band = 0; band < kDriftBands; ++band)
      sum += std::abs(hour.counts[band] - scale * reference[band]);
    return sum;
  };
  return odd != odd_.end() && gap(odd->second) < gap(usual) ? odd->second : usual;
}

std::optional<ScoreDrift::Distance> ScoreDrift::Measure(size_t hours) const {
  Shares observed{};
  Shares expected{};
  double reference_events = 0;
  for (size_t i = 0; i < std::min(hours, hours_.size()); ++i) {
    const Shares& reference = ReferenceFor(hours_[i]);
    const double events = Total(hours_[i].counts);
    const double known = Total(reference);
    if (known == 0 || events == 0) continue;
    // The variance of a mix of references, as the size of one reference that has the same.
    reference_events += events * events / known;
    for (size_t band = 0; band < kDriftBands; ++band) {
      observed[band] += hours_[i].counts[band];
      expected[band] += events * reference[band] / known;
    }
  }
  const double events = Total(observed);
  if (events < kLeastEvents) return std::nullopt;
  reference_events = events * events / reference_events;
  Distance distance{.chance = 1 / events + 1 / reference_events, .events = events};
  const double half = 0.5 / std::min(events, reference_events);
  for (size_t band = 0; band < kDriftBands; ++band) {
    const double now = observed[band] / events + half;
    const double then = expected[band] / events + half;
    distance.psi += (now - then) * std::log(now / then);
  }
  return distance;
}

Finding ScoreDrift::Judge(double min_psi) {
  double floor = min_psi;
  if (!own_psi_.empty()) floor = std::max(floor, 4 * own_psi_[own_psi_.size() * 95 / 100]);
  if (learned_ < kHoursPerWeek || std::ranges::any_of(hours_, &Hour::special))
    floor = std::max(floor, kWideFloor);

  Finding finding;
  for (const size_t hours : {1, 4, 24}) {
    const std::optional<Distance> distance = Measure(hours);
    if (!distance) continue;
    const auto [psi, chance, events] = *distance;
    // It takes enough events to tell the floor from nothing.
    const bool clear = psi - kMeanChiSquare * chance < floor / 2 &&
                       (hours == 24 || kMeanChiSquare * chance < floor / 2);
    if (firing_ && clear) {
      hours_.resize(std::min(hours, hours_.size()));
      firing_ = false;
      for (const Hour& hour : episode_) {
        if (learned_ < kHoursPerWeek && episode_.size() <= kLongestWeekend)
          odd_[hour.slot] = hour.counts;
      }
      return Finding::CalmIf(true);
    }
    if (!firing_ && psi - kFiringChiSquare * chance >= floor) {
      hours_.resize(std::min(hours, hours_.size()));
      firing_ = true;
      episode_.assign(hours_.begin(), hours_.end());
      return Finding::Alarm(
          fmt::format("The {:.0f} scores of the last {} have a PSI of {:.3f} against the "
                      "reference; the limit is {:.3f}.",
                      events, DurationPhrase(std::chrono::hours(hours_.size())), psi, floor));
    }
    if (hours == 1 && !firing_ && learned_ < kReferenceHours) {
      const double own = psi - 2 * kMeanChiSquare * chance;
      own_psi_.insert(std::ranges::upper_bound(own_psi_, own), own);
    }
    finding = Finding::CalmIf(!firing_);
  }
  return finding;
}

void ScoreDrift::Learn(const Hour& hour) {
  if (firing_ || hour.special || learned_ >= kReferenceHours || Total(hour.counts) == 0) return;
  ++learned_;
  if (&ReferenceFor(hour) != &reference_[hour.slot % 24]) return;
  for (size_t band = 0; band < kDriftBands; ++band)
    reference_[hour.slot % 24][band] += hour.counts[band];
}

}  // namespace cutoffd
