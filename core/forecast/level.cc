#include "core/forecast/level.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace cutoffd {
namespace {

// The states are levels from 1/30 to 30, about 5% apart.
constexpr size_t kStates = 137;
constexpr double kLogStep = 0.05;
// Between jumps, the level's logarithm is a random walk with this standard deviation in a period.
constexpr double kCreep = 0.015;
// A step of that walk reaches only the next state, so after a long gap it must leave some chance of
// staying.
constexpr double kMostCreepChance = 0.25;
// About one in three months, so that it takes clear evidence to believe in one.
constexpr double kJumpsPerPeriod = 0.01;
// After a jump the level has a gamma distribution of this shape and a mean of 1, but for a few that
// may be anything.
constexpr double kJumpShape = 2.5;
constexpr double kWildJumps = 0.001;
// Of the jumps that other signs announce, this share lands near where those point, with this
// standard deviation in the logarithm. The rest let the cohort's own reports overrule the signs.
constexpr double kTrustInSigns = 0.7;
constexpr double kTargetSpread = 0.25;
// A jump is always possible, or reports that rule out the old level would leave no state at all.
constexpr double kLeastPeriods = 1e-6;
// States whose log-likelihood is this far below the best are lost in rounding beside it.
constexpr double kNegligibleLogLikelihood = 40;

// Where reports cluster, any surplus may be one large cluster, and is at least this likely beside
// its best explanation. That is more than a jump is, so one cohort alone cannot show one.
constexpr double kOutlierLikelihood = 0.02;

// A probability, or a likelihood, for each state.
using PerState = std::array<double, kStates>;

double LogLevel(size_t state) {
  return kLogStep * (static_cast<double>(state) - (kStates - 1) / 2.0);
}

void Normalise(PerState& belief) {
  const double sum = std::accumulate(belief.begin(), belief.end(), 0.0);
  for (double& chance : belief) chance /= sum;
}

struct Grid {
  PerState levels{};
  PerState after_jump{};

  Grid() {
    for (size_t i = 0; i < kStates; ++i) {
      levels[i] = std::exp(LogLevel(i));
      after_jump[i] = std::exp(kJumpShape * (LogLevel(i) - levels[i]));
    }
    Normalise(after_jump);
    for (double& chance : after_jump) chance = std::lerp(chance, 1.0 / kStates, kWildJumps);
  }
};

// Quasi-Poisson: the log-likelihood is divided by the dispersion that swings cause.
PerState Likelihood(const CohortCounts& cohort, const Dispersion& dispersion, const Grid& grid) {
  const double inverse_dispersion =
      1 / (1 + dispersion.swing * dispersion.swing * std::max(cohort.reported, cohort.expected));
  PerState belief;
  for (size_t i = 0; i < kStates; ++i)
    belief[i] =
        inverse_dispersion * (cohort.reported * LogLevel(i) - cohort.expected * grid.levels[i]);
  const double best = std::ranges::max(belief);
  for (double& chance : belief)
    chance = chance < best - kNegligibleLogLikelihood ? 0 : std::exp(chance - best);
  const double outlier = kOutlierLikelihood * (1 - 1 / dispersion.clustering);
  for (size_t i = 0; i < kStates && cohort.expected * grid.levels[i] < cohort.reported; ++i)
    belief[i] = std::max(belief[i], outlier);
  return belief;
}

// Where a jump on coming to this cohort leads.
PerState AfterJump(const CohortCounts& cohort, const Grid& grid) {
  if (cohort.extra_jumps <= 0) return grid.after_jump;
  const double target =
      std::clamp(std::log(cohort.jump_target), LogLevel(0), LogLevel(kStates - 1));
  PerState belief;
  for (size_t i = 0; i < kStates; ++i)
    belief[i] = std::exp(-std::pow((LogLevel(i) - target) / kTargetSpread, 2) / 2);
  Normalise(belief);
  const double trust = kTrustInSigns * cohort.extra_jumps / (cohort.extra_jumps + kJumpsPerPeriod);
  for (size_t i = 0; i < kStates; ++i) belief[i] = std::lerp(grid.after_jump[i], belief[i], trust);
  return belief;
}

// One step of the chain. `from_jump` gives what a jump contributes to each state.
PerState Transition(const PerState& belief, const CohortCounts& to, const auto& from_jump) {
  const double jump =
      -std::expm1(-kJumpsPerPeriod * std::max(to.periods, kLeastPeriods) - to.extra_jumps);
  const double creep = std::min(to.periods * std::pow(kCreep / kLogStep, 2) / 2, kMostCreepChance);
  PerState next;
  for (size_t i = 0; i < kStates; ++i) {
    const double neighbours =
        belief[std::max<size_t>(i, 1) - 1] + belief[std::min(i + 1, kStates - 1)];
    next[i] = (1 - jump) * ((1 - 2 * creep) * belief[i] + creep * neighbours) + jump * from_jump(i);
  }
  return next;
}

// Bayes' rule.
void Update(PerState& belief, const PerState& likelihood) {
  for (size_t i = 0; i < kStates; ++i) belief[i] *= likelihood[i];
  Normalise(belief);
}

}  // namespace

std::vector<Level> TrackLevel(std::span<const CohortCounts> cohorts, const Dispersion& dispersion) {
  static const Grid grid;
  // Forward: each belief rests on the cohorts up to its own.
  std::vector<PerState> likelihoods;
  std::vector<PerState> beliefs;
  for (const CohortCounts& cohort : cohorts) {
    const PerState jumped = AfterJump(cohort, grid);
    likelihoods.push_back(Likelihood(cohort, dispersion, grid));
    beliefs.push_back(
        beliefs.empty() ? grid.after_jump
                        : Transition(beliefs.back(), cohort, [&](size_t i) { return jumped[i]; }));
    Update(beliefs.back(), likelihoods.back());
  }
  // Backward: the later cohorts have their say too.
  std::vector<Level> levels(cohorts.size());
  PerState later;  // How well each state explains the later cohorts.
  later.fill(1);
  for (size_t d = cohorts.size(); d-- > 0;) {
    PerState& belief = beliefs[d];
    Update(belief, later);
    const double mean = std::inner_product(belief.begin(), belief.end(), grid.levels.begin(), 0.0);
    double variance = 0;
    for (size_t i = 0; i < kStates; ++i) variance += belief[i] * std::pow(grid.levels[i] - mean, 2);
    levels[d] = {mean, std::sqrt(variance)};
    Update(later, likelihoods[d]);
    const double from_jump =
        std::inner_product(later.begin(), later.end(), AfterJump(cohorts[d], grid).begin(), 0.0);
    later = Transition(later, cohorts[d], [&](size_t) { return from_jump; });
  }
  return levels;
}

}  // namespace cutoffd
