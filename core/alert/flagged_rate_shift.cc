#include "core/alert/flagged_rate_shift.h"

#include <fmt/core.h>

#include "core/alert/phrases.h"
#include "core/stats/significance.h"
#include "core/stats/sweep.h"

namespace cutoffd {
namespace {

// Short windows are tested often, so they need more evidence, and a larger change.
struct Test {
  size_t steps;
  double z;
  double ratio_power;  // Of the least ratio.

  [[nodiscard]] double Z(const FlaggedRateShift::Sensitivity& sensitivity) const {
    return BonferroniZ(z, sensitivity.tests);
  }
  [[nodiscard]] double Ratio(const FlaggedRateShift::Sensitivity& sensitivity) const {
    return std::pow(sensitivity.min_ratio, ratio_power);
  }
};

constexpr std::array kTests = {Test{1, 5.3, 2},  Test{3, 5.1, 1.6}, Test{12, 4.8, 1},
                               Test{36, 4.5, 1}, Test{96, 4.1, 1},  Test{kTicksPerDay, 3.8, 1}};
constexpr double kLeastExpected = 1;
constexpr double kLeastFlagsToRise = 8;

double ZOf(const Excess& sum, size_t steps) {
  return NegativeBinomialZ(sum.flagged, sum.expected, sum.Extra(steps <= kTicksPerHour));
}

double Level(const Excess& sum) { return (sum.flagged + 0.5) / (sum.expected + 0.5); }

bool IsCalm(const Excess& sum, size_t steps) {
  return !DiffersBy(sum.flagged, sum.expected, 1.1) || std::abs(ZOf(sum, steps)) < 1.5;
}

std::optional<RateBand> BandOf(const Excess& sum, size_t steps,
                               const FlaggedRateShift::Sensitivity& sensitivity) {
  if (sum.expected <= 0) return std::nullopt;
  const Test& test = *std::ranges::find_if(kTests, [&](const Test& t) { return t.steps >= steps; });
  const auto bound = [&](double inner, double outer) {
    for (int halvings = 0; halvings < 16; ++halvings) {
      const double middle = std::sqrt(inner * outer);
      const double z =
          NegativeBinomialZ(middle * sum.expected, sum.expected, sum.Extra(steps <= kTicksPerHour));
      (std::abs(z) < test.Z(sensitivity) ? inner : outer) = middle;
    }
    return std::min(inner * sum.expected / sum.events, 1.0);
  };
  const double ratio = test.Ratio(sensitivity);
  return RateBand{sum.expected / sum.events, bound(1 / ratio, 1e-6), bound(ratio, 1e6)};
}

}  // namespace

Excess Excess::Of(const Part& counts, const Baseline::Expectation& expectation) {
  const double expected = counts.whole * std::min(expectation.rate, 1.0);
  return {counts.whole,
          counts.part,
          expected,
          expected * expectation.noise,
          expected * expectation.sampling,
          expected * expectation.edge};
}

double Excess::Extra(bool within_an_hour) const {
  if (expected <= 0) return 0;
  return (noise + (within_an_hour ? edge : 0)) / expected + sampling / (expected * expected);
}

Excess& Excess::operator+=(const Excess& other) {
  events += other.events;
  flagged += other.flagged;
  expected += other.expected;
  noise += other.noise;
  sampling += other.sampling;
  edge += other.edge;
  return *this;
}

Finding FlaggedRateShift::Step(const TickTime& moment, const Part& counts,
                               const Sensitivity& sensitivity) {
  idle_steps_ = counts.whole > 0 ? 0 : idle_steps_ + 1;
  expected_ = counts.whole > 0 ? baseline_.Expect(moment, counts.whole) : std::nullopt;
  const Excess step = expected_ ? Excess::Of(counts, *expected_) : Excess();
  recent_.Add(step);
  const Time hour = FloorTo(moment.end - kTick, std::chrono::hours(1));
  if (hours_.empty() || hours_.back().start != hour) hours_.push_back({hour});
  if (hours_.size() > 2 * kHoursPerWeek) hours_.pop_front();
  hours_.back().counts += counts;
  hours_.back().excess += step;

  Finding finding;
  if (!episode_) {
    finding = Judge(sensitivity);
  } else if (++episode_steps_; HasRecovered(*episode_)) {
    // The long windows still hold the episode, and would fire again.
    recent_ = {};
    episode_.reset();
    finding = Finding::CalmIf(true);
  } else {
    *episode_ += step;
    finding = Finding::Alarm(fmt::format("The flagged rate is still {:.2f} times its baseline.",
                                         episode_->flagged / episode_->expected));
  }
  baseline_.Observe(moment, counts, episode_.has_value());
  return finding;
}

Finding FlaggedRateShift::Judge(const Sensitivity& sensitivity) {
  const auto fire = [&](const Excess& sum, std::string summary) {
    episode_ = sum;
    first_level_ = Level(sum);
    episode_steps_ = 0;
    return Finding::Alarm(std::move(summary));
  };
  Excess sum;
  for (const Test& test : kTests) {
    sum = recent_.Last(test.steps);
    if (!DiffersBy(sum.flagged, sum.expected, test.Ratio(sensitivity)) ||
        std::max(sum.flagged, sum.expected) < kLeastFlagsToRise ||
        std::abs(ZOf(sum, test.steps)) < test.Z(sensitivity)) {
      continue;
    }
    return fire(
        sum,
        fmt::format("{} of the {:.0f} events of the last {} were flagged, where {} was expected.",
                    SharePhrase(sum.flagged / sum.events), sum.events,
                    DurationPhrase(recent_.Covered(test.steps) * kTick),
                    SharePhrase(sum.expected / sum.events)));
  }
  if (const auto week =
          baseline_.UndoCreep(sensitivity.min_ratio, BonferroniZ(4, sensitivity.tests))) {
    recent_ = {};
    return fire(
        {.flagged = week->part, .expected = week->whole},
        fmt::format("The flagged rate has crept to {:.2f} times its level of the first weeks.",
                    week->part / week->whole));
  }
  return sum.expected >= kLeastExpected ? Finding::CalmIf(true) : Finding();
}

bool FlaggedRateShift::HasRecovered(const Excess& episode) const {
  // The healthy steps after a burst pull the episode's mean towards the baseline.
  const bool diluted = std::abs(std::log(Level(episode))) < std::abs(std::log(first_level_)) / 2;
  const double level = diluted ? first_level_ : Level(episode);
  return std::ranges::any_of(kTests, [&](const Test& test) {
    if (test.steps < kTicksPerHour / 4 || test.steps > episode_steps_) return false;
    const Excess sum = recent_.Last(test.steps);
    if (sum.expected < kLeastExpected || !IsCalm(sum, test.steps)) return false;
    // Calm may only mean too few events. It must also be clearly away from the episode's level.
    const double z = NegativeBinomialZ(sum.flagged, level * sum.expected,
                                       sum.Extra(test.steps <= kTicksPerHour));
    return (level > 1 ? -z : z) >= (test.steps == kTicksPerDay ? 2 : 4.5);
  });
}

void FlaggedRateShift::Relearn() {
  baseline_.Relearn();
  recent_ = {};
  episode_.reset();
}

std::optional<RateBand> FlaggedRateShift::Band(Duration length,
                                               const Sensitivity& sensitivity) const {
  const auto steps = std::clamp<size_t>(length / kTick, 1, kTicksPerDay);
  const Excess sum = recent_.Last(steps);
  return BandOf(sum, steps, sensitivity);
}

std::vector<FlaggedHour> FlaggedRateShift::Hours(const Sensitivity& sensitivity) const {
  std::vector<FlaggedHour> hours;
  for (const auto& [start, counts, excess] : hours_) {
    hours.push_back(
        {start, Ratio(counts.part, counts.whole), BandOf(excess, kTicksPerHour, sensitivity)});
  }
  return hours;
}

}  // namespace cutoffd
