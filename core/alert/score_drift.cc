#include <fmt/core.h>

#include <deque>
#include <map>
#include <numeric>

#include "core/alert/clustering.h"
#include "core/alert/daily_peaks.h"
#include "core/alert/detector_table.h"
#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMinPsi{"min_psi", 0.02, 0.001, 10};

constexpr size_t kBands = DriftBands::kCount;
constexpr size_t kReferenceHours = 2 * kHoursPerWeek;
constexpr size_t kLongestWeekend = 100;  // In hours, with the time to fire and to clear.
constexpr double kLeastEvents = 100;     // So that the top band expects one.
// Quantiles of a chi-square of 11 degrees: one in 400,000, and its mean.
constexpr double kFiringChiSquare = 47;
constexpr double kMeanChiSquare = 11;
// An hour with more is no fair sample of the usual scores.
constexpr double kMostSurplusLearned = 0.1;
// Until a weekend has been seen, and in special periods.
constexpr double kWideFloor = 0.1;

constexpr std::array<size_t, 3> kWindowHours = {1, 4, kHoursPerDay};
// Clusters are looked for in the scores above these bands: baskets show anywhere, and stolen cards
// only at the top.
constexpr std::array<size_t, 2> kFirstBandsOfUpperParts = {5, 10};
// What comes on more than this share of the days is a habit, as one day of each week is.
constexpr double kHabitShare = 0.1;
// An episode's first hours count among the day's peaks, so that a burst that recurs is learned.
constexpr size_t kHoursOfABurst = 2;

double Total(const auto& counts) { return std::accumulate(counts.begin(), counts.end(), 0.0); }

using Shares = std::array<double, kBands>;

// Events on top of the usual ones may score anyhow. This takes them from the bands that have most
// more than was expected, down to one ratio (water-filling).
Shares WithoutSurplus(const Shares& observed, const Shares& expected, double surplus) {
  if (surplus <= 0) return observed;
  const auto capped = [&](double ratio) {
    Shares rest;
    for (size_t band = 0; band < kBands; ++band)
      rest[band] = std::min(observed[band], ratio * expected[band]);
    return rest;
  };
  constexpr int kHalvings = 24;
  double low = 1e-3;
  double high = 1e3;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = std::sqrt(low * high);
    (Total(capped(middle)) < Total(observed) - surplus ? low : high) = middle;
  }
  return capped(high);
}

// Fires when the scores' distribution leaves that of the same hours in the first two weeks, by the
// population stability index (PSI). It judges once an hour.
class ScoreDrift final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override;
  // Takes the next two weeks as the reference. The bands are fixed anew at the same tick.
  void AcceptNewBaseline() override {
    reference_ = {};
    provisional_.clear();
    episode_.clear();
    hours_.clear();
    peaks_ = {};
    learned_ = 0;
    firing_ = false;
  }

  void Fields(FieldVisitor& field) override {
    field(1, "reference_by_hour_of_day", reference_);
    field(2, "provisional_by_hour_of_week", provisional_);
    field(3, "episode", episode_);
    field(4, "hours_newest_first", hours_);
    field(6, "hours_learned", learned_);
    field(7, "firing", firing_);
    field(8, "clustering", clustering_);
    field(9, "peaks_by_window", peaks_);
    field(10, "hours_firing", hours_firing_);
  }

 private:
  struct Hour {
    size_t slot = 0;
    Shares counts{};  // Each tick's divided by its design effect.
    bool special = false;
    double surplus = 0;     // Of those, the ones on top of the usual.
    double discounted = 0;  // What the division took.

    void Fields(FieldVisitor& field) {
      field(1, "hour_of_week", slot);
      field(2, "counts", counts);
      field(3, "special", special);
      field(4, "surplus", surplus);
      field(5, "discounted", discounted);
    }
  };
  struct Distance {
    double psi = 0;
    double chance = 0;  // Without drift, the PSI is this times a chi-square of 11 degrees.
    double events = 0;
  };

  [[nodiscard]] std::optional<Distance> Measure(size_t hours) const;
  [[nodiscard]] Finding Test(double min_psi);
  [[nodiscard]] const Shares& ReferenceFor(const Hour& hour) const;
  void Learn(const Hour& hour);
  void Count(const Tick& tick);
  void NotePeaks();
  [[nodiscard]] double Floor(size_t window, double min_psi) const;

  std::array<Shares, kHoursPerDay> reference_{};  // By hour of the day.
  // By hour of the week, from a short episode in the first week, which may have been its weekend.
  std::map<size_t, Shares> provisional_;
  std::vector<Hour> episode_;
  std::deque<Hour> hours_;  // The last day's, newest first.
  std::array<Clustering, kFirstBandsOfUpperParts.size()> clustering_;
  std::array<DailyPeaks, kWindowHours.size()> peaks_;  // Of the PSI, less chance.
  size_t hours_firing_ = 0;
  size_t learned_ = 0;
  bool firing_ = false;
};

Findings ScoreDrift::Judge(const DetectorInput& input) {
  const TickTime& time = input.tick->time;
  Findings findings;
  if (hours_.empty() || hours_.front().slot != time.slot) {
    if (firing_ && !hours_.empty() && episode_.size() <= kLongestWeekend)
      episode_.push_back(hours_.front());
    NotePeaks();
    findings.push_back(Test(input.Setting(kMinPsi)));
    hours_firing_ = firing_ ? hours_firing_ + 1 : 0;
    if (hours_.size() == kHoursPerDay) {
      Learn(hours_.back());
      hours_.pop_back();
    }
    hours_.push_front({.slot = time.slot, .special = time.special});
  }
  Count(*input.tick);
  if (time.EndsDay()) {
    for (DailyPeaks& peaks : peaks_) peaks.EndDay();
  }
  return findings;
}

void ScoreDrift::Count(const Tick& tick) {
  const std::span<const int64_t> bands = tick.counts.bands;
  const double events = Total(bands);
  double design_effect = 1;
  for (size_t part = 0; part < clustering_.size(); ++part) {
    design_effect = std::max(design_effect, clustering_[part].DesignEffect(events));
    clustering_[part].Observe(tick.time,
                              {Total(bands.subspan(kFirstBandsOfUpperParts[part])), events});
  }
  Hour& hour = hours_.front();
  for (size_t band = 0; band < kBands; ++band)
    hour.counts[band] += static_cast<double>(bands[band]) / design_effect;
  hour.discounted += events - events / design_effect;
  // A small surplus is clear only some ticks after it began.
  hour.surplus = std::max(hour.surplus + tick.time.surplus * events / design_effect,
                          tick.time.surplus * Total(hour.counts));
}

void ScoreDrift::NotePeaks() {
  if (hours_firing_ > kHoursOfABurst || std::ranges::any_of(hours_, &Hour::special)) return;
  for (size_t window = 0; window < kWindowHours.size(); ++window) {
    // A day's peaks would follow a slow drift for ever, so they are part of the reference.
    if (kWindowHours[window] == kHoursPerDay && learned_ >= kReferenceHours) continue;
    if (const std::optional<Distance> distance = Measure(kWindowHours[window]))
      peaks_[window].Observe(std::max(distance->psi - kMeanChiSquare * distance->chance, 0.0));
  }
}

double ScoreDrift::Floor(size_t window, double min_psi) const {
  const bool wide = learned_ < kHoursPerWeek || std::ranges::any_of(hours_, &Hour::special);
  return std::max({min_psi, wide ? kWideFloor : 0, peaks_[window].Fence(kHabitShare)});
}

const Shares& ScoreDrift::ReferenceFor(const Hour& hour) const {
  const Shares& usual = reference_[hour.slot % kHoursPerDay];
  const auto provisional = provisional_.find(hour.slot);
  const auto gap = [&](const Shares& reference) {
    const double scale = Total(hour.counts) / (Total(reference) + 1e-9);
    double sum = 0;
    for (size_t band = 0; band < kBands; ++band)
      sum += std::abs(hour.counts[band] - scale * reference[band]);
    return sum;
  };
  return provisional != provisional_.end() && gap(provisional->second) < gap(usual)
             ? provisional->second
             : usual;
}

std::optional<ScoreDrift::Distance> ScoreDrift::Measure(size_t hours) const {
  Shares observed{};
  Shares expected{};
  double reference_events = 0;
  double surplus = 0;
  double discounted = 0;
  for (size_t i = 0; i < std::min(hours, hours_.size()); ++i) {
    const Shares& reference = ReferenceFor(hours_[i]);
    const double events = Total(hours_[i].counts);
    const double known = Total(reference);
    if (known == 0 || events == 0) continue;
    // The variance of a mix of references, as the size of one reference that has the same.
    reference_events += events * events / known;
    surplus += hours_[i].surplus;
    discounted += hours_[i].discounted;
    for (size_t band = 0; band < kBands; ++band) {
      observed[band] += hours_[i].counts[band];
      expected[band] += events * reference[band] / known;
    }
  }
  const double events = Total(observed);
  if (events < kLeastEvents) return std::nullopt;
  reference_events = events * events / reference_events;
  Distance distance{.chance = 1 / events + 1 / reference_events, .events = events + discounted};
  const Shares usual =
      WithoutSurplus(observed, expected, surplus + clustering_.back().LongestRun());
  const double half = 0.5 / std::min(events, reference_events);
  for (size_t band = 0; band < kBands; ++band) {
    const double now = usual[band] / Total(usual) + half;
    const double then = expected[band] / events + half;
    distance.psi += (now - then) * std::log(now / then);
  }
  return distance;
}

Finding ScoreDrift::Test(double min_psi) {
  Finding finding;
  for (size_t window = 0; window < kWindowHours.size(); ++window) {
    const size_t hours = kWindowHours[window];
    const double floor = Floor(window, min_psi);
    const std::optional<Distance> distance = Measure(hours);
    if (!distance) continue;
    const auto [psi, chance, events] = *distance;
    // It takes enough events to tell the floor from nothing.
    const bool clear = psi - kMeanChiSquare * chance < floor / 2 &&
                       (hours == kHoursPerDay || kMeanChiSquare * chance < floor / 2);
    if (firing_ && clear) {
      hours_.resize(std::min(hours, hours_.size()));
      firing_ = false;
      for (const Hour& hour : episode_) {
        if (learned_ < kHoursPerWeek && episode_.size() <= kLongestWeekend)
          provisional_[hour.slot] = hour.counts;
      }
      return Finding::CalmIf(true);
    }
    if (!firing_ && psi - kFiringChiSquare * chance >= floor) {
      for (; hours_.size() > hours; hours_.pop_back()) Learn(hours_.back());
      firing_ = true;
      episode_.assign(hours_.begin(), hours_.end());
      return Finding::Alarm(
          fmt::format("The {:.0f} scores of the last {} have a PSI of {:.3f} against the "
                      "reference; the limit is {:.3f}.",
                      events, DurationPhrase(std::chrono::hours(hours_.size())), psi, floor));
    }
    finding = Finding::CalmIf(!firing_);
  }
  return finding;
}

void ScoreDrift::Learn(const Hour& hour) {
  if (firing_ || hour.special || hour.surplus > kMostSurplusLearned * Total(hour.counts) ||
      learned_ >= kReferenceHours || Total(hour.counts) == 0)
    return;
  ++learned_;
  if (&ReferenceFor(hour) != &reference_[hour.slot % kHoursPerDay]) return;
  for (size_t band = 0; band < kBands; ++band)
    reference_[hour.slot % kHoursPerDay][band] += hour.counts[band];
}

}  // namespace

DetectorType ScoreDriftType() {
  return {.name = "score_drift",
          .settings = {&kMinPsi},
          .has_baseline = true,
          .make = MakeDetector<ScoreDrift>};
}

}  // namespace cutoffd
