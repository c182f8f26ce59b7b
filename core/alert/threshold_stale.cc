#include "core/alert/threshold_stale.h"

#include <fmt/core.h>

#include <utility>

#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr double kZ = 4.8;
constexpr double kLeastEvents = 10;
constexpr double kLeastExpected = 3;
constexpr double kCanaryNoise = 0.03;
constexpr size_t kNewForSteps = 2 * kTicksPerDay;
constexpr Duration kRetiredAfter = std::chrono::hours(6);
constexpr Duration kForgottenAfter = 30 * kDay;

Excess Faded(const Excess& sum) {
  constexpr double kFade = 1 - 1.0 / kTicksPerDay;
  return {kFade * sum.events, kFade * sum.flagged,  kFade * sum.expected,
          kFade * sum.noise,  kFade * sum.sampling, kFade * sum.edge};
}

}  // namespace

std::vector<ThresholdStale::Verdict> ThresholdStale::Step(
    Time end, std::vector<Traffic> traffic, const std::optional<Baseline::Expectation>& expected,
    const PointSpec& point, double min_ratio) {
  // Of versions that come together, the busier is taken for the older.
  std::ranges::stable_sort(traffic, std::greater(),
                           [](const Traffic& t) { return t.counts.whole; });
  for (const Traffic& own : traffic) {
    if (versions_.contains(own.version)) continue;
    versions_[own.version] = {.arrival = arrivals_, .new_steps = arrivals_ > 0 ? kNewForSteps : 0};
    ++arrivals_;
  }
  std::ranges::sort(traffic, {}, [&](const Traffic& t) { return versions_[t.version].arrival; });

  std::vector<Verdict> verdicts;
  Part older;
  for (const auto& [version, counts] : traffic) {
    Watched& watched = versions_[version];
    watched.last = end;
    watched.events += counts.whole;
    std::optional<Baseline::Expectation> against =
        watched.new_steps > 0 || watched.firing ? expected : std::nullopt;
    if (!watched.accepted && older.whole >= counts.whole / 4) {
      against = {older.part / older.whole, kCanaryNoise * kCanaryNoise, counts.whole / older.whole};
    }
    watched.new_steps -= watched.new_steps > 0 ? 1 : 0;
    watched.excess = Faded(watched.excess);
    if (against) watched.excess += Excess::Of(counts, *against);
    verdicts.push_back({version, Judge(version, watched, point, min_ratio)});
    older += counts;
  }
  // If nothing scores, no version has been replaced.
  if (traffic.empty()) return verdicts;
  std::erase_if(versions_,
                [&](const auto& known) { return end - known.second.last > kForgottenAfter; });
  for (auto& [version, watched] : versions_) {
    if (end - watched.last <= kRetiredAfter || std::exchange(watched.events, 0) == 0) continue;
    watched.firing = false;
    verdicts.push_back({version, std::nullopt});
  }
  return verdicts;
}

Finding ThresholdStale::Judge(const std::string& version, Watched& watched, const PointSpec& point,
                              double min_ratio) {
  if (watched.events < kLeastEvents) return {};
  if (point.Approves(version) == false) {
    return Finding::Alarm(
        fmt::format("Version {} is scoring, and the threshold was not approved for it.", version));
  }
  const Excess& sum = watched.excess;
  const double z = std::abs(NegativeBinomialZ(sum.flagged, sum.expected, sum.Extra(true)));
  if (z >= kZ && sum.expected >= kLeastExpected &&
      DiffersBy(sum.flagged, sum.expected, min_ratio)) {
    watched.firing = true;
    return Finding::Alarm(fmt::format(
        "Version {} flags {} of its events, where the version before it would flag {}.", version,
        SharePhrase(sum.flagged / sum.events), SharePhrase(sum.expected / sum.events)));
  }
  watched.firing = watched.firing && DiffersBy(sum.flagged, sum.expected, std::sqrt(min_ratio));
  return Finding::CalmIf(!watched.firing);
}

void ThresholdStale::Relearn(bool accept) {
  for (auto& [version, watched] : versions_) {
    watched = {.arrival = watched.arrival,
               .last = watched.last,
               .events = watched.events,
               .accepted = accept || watched.accepted};
  }
}

}  // namespace cutoffd
