#include "core/forecast/level.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

// A hidden Markov model, whose states are levels from 1/30 to 30.
namespace cutoffd {
namespace {

constexpr size_t kStates = 137;
constexpr double kLogStep = 0.05;
constexpr double kCreep = 0.015;  // In the level's logarithm, over one period.
constexpr double kJumpsPerPeriod = 0.01;
// After a jump the level has a gamma distribution of this shape and a mean of 1, but for a few that
// may be anything.
constexpr double kJumpShape = 2.5;
constexpr double kWildJumps = 0.001;
constexpr double kTrustInSigns = 0.7;

using Belief = std::array<double, kStates>;

double LogLevel(size_t state) {
  return kLogStep * (static_cast<double>(state) - (kStates - 1) / 2.0);
}

void Normalise(Belief& belief) {
  const double sum = std::accumulate(belief.begin(), belief.end(), 0.0);
  for (double& chance : belief) chance /= sum;
}

struct Grid {
  Belief levels{};
  Belief after_jump{};

  Grid() {
    for (size_t i = 0; i < kStates; ++i) {
      levels[i] = std::exp(LogLevel(i));
      after_jump[i] = std::exp(kJumpShape * (LogLevel(i) - levels[i]));
    }
    Normalise(after_jump);
    for (double& chance : after_jump) chance = std::lerp(chance, 1.0 / kStates, kWildJumps);
  }
};

Belief Likelihood(const CohortCounts& cohort, const Grid& grid) {
  const double temper =
      1 / (1 + kPeriodNoise * kPeriodNoise * std::max(cohort.reported, cohort.expected));
  Belief belief;
  for (size_t i = 0; i < kStates; ++i)
    belief[i] = temper * (cohort.reported * LogLevel(i) - cohort.expected * grid.levels[i]);
  const double best = std::ranges::max(belief);
  for (double& chance : belief) chance = chance < best - 40 ? 0 : std::exp(chance - best);
  return belief;
}

// Where a jump on coming to this cohort leads.
Belief AfterJump(const CohortCounts& cohort, const Grid& grid) {
  constexpr double kSpread = 0.25;
  if (cohort.stir <= 0) return grid.after_jump;
  const double pointed =
      std::clamp(std::log(cohort.stirred_to), LogLevel(0), LogLevel(kStates - 1));
  Belief belief;
  for (size_t i = 0; i < kStates; ++i)
    belief[i] = std::exp(-std::pow((LogLevel(i) - pointed) / kSpread, 2) / 2);
  Normalise(belief);
  const double trust = kTrustInSigns * cohort.stir / (cohort.stir + kJumpsPerPeriod);
  for (size_t i = 0; i < kStates; ++i) belief[i] = std::lerp(grid.after_jump[i], belief[i], trust);
  return belief;
}

// One step of the chain. `fresh` gives what a jump contributes to each state.
Belief Moved(const Belief& belief, const CohortCounts& to, const auto& fresh) {
  const double jump = -std::expm1(-kJumpsPerPeriod * std::max(to.periods, 1e-6) - to.stir);
  const double aside = std::min(to.periods * std::pow(kCreep / kLogStep, 2) / 2, 0.25);
  Belief next;
  for (size_t i = 0; i < kStates; ++i) {
    const double beside = belief[std::max<size_t>(i, 1) - 1] + belief[std::min(i + 1, kStates - 1)];
    next[i] = (1 - jump) * ((1 - 2 * aside) * belief[i] + aside * beside) + jump * fresh(i);
  }
  return next;
}

void Weigh(Belief& belief, const Belief& by) {
  for (size_t i = 0; i < kStates; ++i) belief[i] *= by[i];
  Normalise(belief);
}

}  // namespace

std::vector<Level> TrackLevel(std::span<const CohortCounts> cohorts) {
  static const Grid grid;
  std::vector<Belief> likelihoods;
  std::vector<Belief> beliefs;
  for (const CohortCounts& cohort : cohorts) {
    const Belief jumped = AfterJump(cohort, grid);
    likelihoods.push_back(Likelihood(cohort, grid));
    beliefs.push_back(beliefs.empty()
                          ? grid.after_jump
                          : Moved(beliefs.back(), cohort, [&](size_t i) { return jumped[i]; }));
    Weigh(beliefs.back(), likelihoods.back());
  }
  std::vector<Level> levels(cohorts.size());
  Belief later;  // How well each state explains the later cohorts.
  later.fill(1);
  for (size_t d = cohorts.size(); d-- > 0;) {
    Belief& belief = beliefs[d];
    Weigh(belief, later);
    const double mean = std::inner_product(belief.begin(), belief.end(), grid.levels.begin(), 0.0);
    double variance = 0;
    for (size_t i = 0; i < kStates; ++i) variance += belief[i] * std::pow(grid.levels[i] - mean, 2);
    levels[d] = {mean, std::sqrt(variance)};
    Weigh(later, likelihoods[d]);
    const double fresh =
        std::inner_product(later.begin(), later.end(), AfterJump(cohorts[d], grid).begin(), 0.0);
    later = Moved(later, cohorts[d], [&](size_t) { return fresh; });
  }
  return levels;
}

}  // namespace cutoffd
