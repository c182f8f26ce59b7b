#include <fmt/core.h>

#include <utility>

#include "core/alert/alerts.h"
#include "core/alert/detector_table.h"
#include "core/alert/flagged_rate_shift.h"
#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr AlertSetting kMinRatio{"min_ratio", 1.25, 1.01, 100};

// It is tested at every tick, but on a sum that changes slowly.
constexpr double kZ = 4.8;
// Fewer are a smoke test, and no roll-out.
constexpr double kLeastEvents = 10;
constexpr double kLeastExpected = 3;
// A canary's traffic is seldom quite a fair sample.
constexpr double kCanaryNoise = 0.03;
// Older versions are a control while they score at least this share of what the newer one does.
constexpr double kLeastControlShare = 0.25;
// At each tick, so that the sums are those of about a day.
constexpr double kFade = 1 - 1.0 / kTicksPerDay;
constexpr size_t kNewForTicks = 2 * kTicksPerDay;
constexpr Duration kRetiredAfter = std::chrono::hours(6);
constexpr Duration kForgottenAfter = 30 * kDay;

struct VersionTraffic {
  std::string version;
  Fraction counts;  // The flagged of its events.
};

// For one point: fires for a model version that flags a clearly different share than the versions
// before it, or that the point was not approved for.
//
// A canary is compared with the older versions in the same tick. Without those, a version is
// compared with the baseline of all traffic.
class ThresholdStale final : public Detector {
 public:
  Findings Judge(const DetectorInput& input) override;
  // The versions that score now are as they should be. If they differ from each other, only a new
  // baseline accepts that too.
  void AcceptNewBaseline() override { Relearn(/*accept=*/true); }
  void NoteNewThreshold(const std::string& /*point*/) override { Relearn(/*accept=*/false); }

  void Fields(FieldVisitor& field) override {
    field(1, "versions", versions_);
    field(2, "arrivals", arrivals_);
  }

 private:
  struct Watched {
    size_t arrival = 0;
    Time last;
    double events = 0;
    size_t new_ticks = 0;  // For how many more ticks the baseline can be taken for its predecessor.
    FlagCounts flags;      // Fading over a day.
    bool firing = false;
    bool accepted = false;

    void Fields(FieldVisitor& field) {
      field(1, "arrival", arrival);
      field(2, "last_seen", last);
      field(3, "events", events);
      field(4, "ticks_still_new", new_ticks);
      field(5, "flags", flags);
      field(6, "firing", firing);
      field(7, "accepted", accepted);
    }
  };

  // The versions that scored in the tick, oldest first.
  [[nodiscard]] std::vector<VersionTraffic> Arrivals(const DetectorInput& input);
  [[nodiscard]] static Finding Test(const std::string& version, Watched& watched,
                                    const PointSpec& point, double min_ratio, double longest_run);
  void Relearn(bool accept);

  std::map<std::string, Watched> versions_;
  size_t arrivals_ = 0;
};

std::vector<VersionTraffic> ThresholdStale::Arrivals(const DetectorInput& input) {
  std::vector<VersionTraffic> traffic;
  for (const SegmentName& segment : input.segments) {
    if (segment.field != kVersionField || !IsOwnValue(segment.value)) continue;
    const Fraction counts = FlaggedOf(input.tick->counts.Of(segment.id), input.subject.tier);
    if (counts.whole > 0) traffic.push_back({segment.value, counts});
  }
  // Of versions that come together, the busier is taken for the older.
  std::ranges::stable_sort(traffic, std::greater(),
                           [](const VersionTraffic& t) { return t.counts.whole; });
  for (const VersionTraffic& own : traffic) {
    if (versions_.contains(own.version)) continue;
    versions_[own.version] = {.arrival = arrivals_, .new_ticks = arrivals_ > 0 ? kNewForTicks : 0};
    ++arrivals_;
  }
  std::ranges::sort(traffic, {},
                    [&](const VersionTraffic& t) { return versions_[t.version].arrival; });
  return traffic;
}

Findings ThresholdStale::Judge(const DetectorInput& input) {
  const PointSpec& point = *input.subject.point;
  const Time end = input.now;
  const std::vector<VersionTraffic> traffic = Arrivals(input);
  const FlaggedRateShift& all =
      *FlaggedRateShift::Find(input.alerts, std::string(kAllSegmentName), point.name);

  Findings findings;
  Fraction older;
  for (const auto& [version, counts] : traffic) {
    Watched& watched = versions_[version];
    watched.last = end;
    watched.events += counts.whole;
    std::optional<Baseline::Expectation> against =
        watched.new_ticks > 0 || watched.firing ? all.Expected() : std::nullopt;
    double surplus = input.tick->time.surplus;
    if (!watched.accepted && older.whole >= counts.whole * kLeastControlShare) {
      // Both see the same traffic, so a surplus excuses nothing.
      surplus = 0;
      against = {older.part / older.whole, kCanaryNoise * kCanaryNoise, counts.whole / older.whole};
    }
    watched.new_ticks -= watched.new_ticks > 0 ? 1 : 0;
    watched.flags = watched.flags.Times(kFade);
    if (against)
      watched.flags +=
          FlagCounts::Of(counts, all.GetClustering().DesignEffect(counts.whole), surplus, *against);
    findings.push_back(Test(version, watched, point, input.Setting(kMinRatio),
                            all.GetClustering().LongestRun(input.alerts.FraudClustering())));
    findings.back().segment = VersionSegment(version);
    older += counts;
  }
  // If nothing scores, no version has been replaced.
  if (traffic.empty()) return findings;
  std::erase_if(versions_,
                [&](const auto& known) { return end - known.second.last > kForgottenAfter; });
  for (auto& [version, watched] : versions_) {
    if (end - watched.last <= kRetiredAfter || std::exchange(watched.events, 0) == 0) continue;
    watched.firing = false;
    findings.push_back({.level = Finding::Level::kGone, .segment = VersionSegment(version)});
  }
  return findings;
}

Finding ThresholdStale::Test(const std::string& version, Watched& watched, const PointSpec& point,
                             double min_ratio, double longest_run) {
  if (watched.events < kLeastEvents) return {};
  if (point.Approves(version) == false) {
    return Finding::Alarm(
        fmt::format("Version {} is scoring, and the threshold was not approved for it.", version));
  }
  const FlagCounts& sum = watched.flags;
  const double z = sum.Evidence(true, longest_run);
  if (z >= kZ && sum.expected >= kLeastExpected && DiffersBy(sum.flagged, sum.Due(), min_ratio)) {
    watched.firing = true;
    return Finding::Alarm(
        fmt::format("Version {} flags {} of its events, where the version before it would flag {}.",
                    version, SharePhrase(sum.Share()), SharePhrase(sum.expected / sum.events)));
  }
  watched.firing = watched.firing && DiffersBy(sum.flagged, sum.Due(), std::sqrt(min_ratio));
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

}  // namespace

DetectorType ThresholdStaleType() {
  return {.name = "threshold_stale",
          .scope = Scope::kPointsVersions,
          .settings = {&kMinRatio},
          .has_baseline = true,
          .make = MakeDetector<ThresholdStale>};
}

}  // namespace cutoffd
