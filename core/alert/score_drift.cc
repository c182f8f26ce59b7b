#include <fmt/core.h>

#include <deque>
#include <map>
#include <numeric>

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
// Until a weekend has been seen, and in special periods.
constexpr double kWideFloor = 0.1;
// Traffic whose own hours differ has a floor of this many times their PSI at this percentile.
constexpr double kTimesUsualHigh = 4;
constexpr size_t kUsualHighPercentile = 95;

double Total(const auto& counts) { return std::accumulate(counts.begin(), counts.end(), 0.0); }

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
    own_psi_.clear();
    learned_ = 0;
    firing_ = false;
  }

  void Fields(FieldVisitor& field) override {
    field(1, "reference_by_hour_of_day", reference_);
    field(2, "provisional_by_hour_of_week", provisional_);
    field(3, "episode", episode_);
    field(4, "hours_newest_first", hours_);
    field(5, "psi_of_reference_hours", own_psi_);
    field(6, "hours_learned", learned_);
    field(7, "firing", firing_);
  }

 private:
  using Shares = std::array<double, kBands>;
  struct Hour {
    size_t slot = 0;
    Shares counts{};
    bool special = false;

    void Fields(FieldVisitor& field) {
      field(1, "hour_of_week", slot);
      field(2, "counts", counts);
      field(3, "special", special);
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

  std::array<Shares, kHoursPerDay> reference_{};  // By hour of the day.
  // By hour of the week, from a short episode in the first week, which may have been its weekend.
  std::map<size_t, Shares> provisional_;
  std::vector<Hour> episode_;
  std::deque<Hour> hours_;       // The last day's, newest first.
  std::vector<double> own_psi_;  // Of the reference's own hours, less chance.
  size_t learned_ = 0;
  bool firing_ = false;
};

Findings ScoreDrift::Judge(const DetectorInput& input) {
  const auto& [time, counts, starts_baseline] = *input.tick;
  Findings findings;
  if (hours_.empty() || hours_.front().slot != time.slot) {
    if (firing_ && !hours_.empty() && episode_.size() <= kLongestWeekend)
      episode_.push_back(hours_.front());
    findings.push_back(Test(input.Setting(kMinPsi)));
    if (hours_.size() == kHoursPerDay) {
      Learn(hours_.back());
      hours_.pop_back();
    }
    hours_.push_front({.slot = time.slot, .special = time.special});
  }
  for (size_t band = 0; band < kBands; ++band) {
    hours_.front().counts[band] += static_cast<double>(counts.bands[band]);
  }
  return findings;
}

const ScoreDrift::Shares& ScoreDrift::ReferenceFor(const Hour& hour) const {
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
  for (size_t i = 0; i < std::min(hours, hours_.size()); ++i) {
    const Shares& reference = ReferenceFor(hours_[i]);
    const double events = Total(hours_[i].counts);
    const double known = Total(reference);
    if (known == 0 || events == 0) continue;
    // The variance of a mix of references, as the size of one reference that has the same.
    reference_events += events * events / known;
    for (size_t band = 0; band < kBands; ++band) {
      observed[band] += hours_[i].counts[band];
      expected[band] += events * reference[band] / known;
    }
  }
  const double events = Total(observed);
  if (events < kLeastEvents) return std::nullopt;
  reference_events = events * events / reference_events;
  Distance distance{.chance = 1 / events + 1 / reference_events, .events = events};
  const double half = 0.5 / std::min(events, reference_events);
  for (size_t band = 0; band < kBands; ++band) {
    const double now = observed[band] / events + half;
    const double then = expected[band] / events + half;
    distance.psi += (now - then) * std::log(now / then);
  }
  return distance;
}

Finding ScoreDrift::Test(double min_psi) {
  double floor = min_psi;
  if (!own_psi_.empty())
    floor =
        std::max(floor, kTimesUsualHigh * own_psi_[own_psi_.size() * kUsualHighPercentile / 100]);
  if (learned_ < kHoursPerWeek || std::ranges::any_of(hours_, &Hour::special))
    floor = std::max(floor, kWideFloor);

  Finding finding;
  for (const size_t hours : {1, 4, 24}) {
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
