#include "core/analysis/retraining.h"

#include <cmath>

#include "core/analysis/equal_age.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

// Versions are compared around the changeover, so that later drift is not put down to them.
constexpr Duration kComparedFor = 7 * kDay;
constexpr double kLeastFlags = 10;
// The deviation by which a flagged rate swings with the hour and the day, under one version. With
// it, rates are clearly apart from a ratio of about 1.3.
constexpr double kRateSwing = 0.1;
constexpr double kClearZ = 3;

PointTraffic FlagsOf(const Evidence& evidence, size_t tier) {
  PointTraffic flags;
  for (const JudgedStep& step : evidence.steps) {
    if ((step.judged & 1U << tier) != 0) flags.judged += std::llround(step.events);
    if ((step.flagged & 1U << tier) != 0) flags.flagged += std::llround(step.events);
  }
  return flags;
}

// The events by which a version is compared with the one before it.
struct Changeover {
  Evidence own;
  Evidence before;

  [[nodiscard]] std::optional<double> MatchingThreshold(size_t tier) const {
    const PointTraffic previous = FlagsOf(before, tier);
    if (static_cast<double>(previous.flagged) < kLeastFlags) return std::nullopt;
    return ThresholdFor(own, previous.FlaggedRate().value());
  }
};

std::optional<SegmentId> SegmentOf(const History& history,
                                   const std::optional<std::string>& version) {
  return version ? history.SegmentTable().Find(VersionSegment(*version)) : std::nullopt;
}

Changeover ChangeoverTo(const Version& version, const MonitorSpec& spec, const History& history,
                        const Forecaster& forecaster) {
  const auto evidence_of = [&](const std::optional<std::string>& name, Span span) {
    const auto segment = SegmentOf(history, name);
    return segment ? Read(forecaster.Take(*segment, history.Quality().Widen(span)), spec).evidence
                   : Evidence();
  };
  const Span week{version.first, version.first + kComparedFor};
  return {evidence_of(version.name, week),
          evidence_of(version.previous, {week.start - kComparedFor, week.end})};
}

}  // namespace

std::optional<double> ThresholdFor(const Evidence& evidence, double rate) {
  double wanted = 0;
  for (const JudgedStep& step : evidence.steps) wanted += rate * step.events;
  if (wanted < kLeastFlags) return std::nullopt;
  std::optional<double> threshold;
  double flagged = 0;
  for (auto step = evidence.steps.begin(); step != evidence.steps.end();) {
    const double edge = step->step.threshold;
    double more = flagged;
    for (; step != evidence.steps.end() && step->step.threshold == edge; ++step)
      more += step->events;
    if (threshold && std::abs(more - wanted) >= std::abs(flagged - wanted)) break;
    threshold = edge;
    flagged = more;
  }
  return threshold;
}

double ShareFlaggedToday(const Evidence& evidence, size_t tier) {
  double judged = 0;
  double flagged = 0;
  for (const JudgedStep& step : evidence.steps) {
    if ((step.judged & 1U << tier) == 0) continue;
    judged += step.events;
    if ((step.flagged_today & 1U << tier) != 0) flagged += step.events;
  }
  return Ratio(flagged, judged).value_or(0);
}

std::vector<RateMatch> MatchRates(const MonitorSpec& spec, const History& history,
                                  const Forecaster& forecaster, const Version& version) {
  const Changeover changeover = ChangeoverTo(version, spec, history, forecaster);
  std::vector<RateMatch> matches;
  for (size_t tier = 0; tier < spec.points.size(); ++tier) {
    const double rate = ShareFlaggedToday(changeover.own, tier);
    const double previous = FlagsOf(changeover.before, tier).FlaggedRate().value_or(0);
    const auto events = static_cast<double>(FlagsOf(changeover.own, tier).judged);
    const double z = NegativeBinomialZ(rate * events, previous * events, kRateSwing * kRateSwing);
    matches.push_back({.rate_today = rate,
                       .previous_rate = previous,
                       .differs = std::abs(z) >= kClearZ,
                       .threshold = changeover.MatchingThreshold(tier),
                       .previous_threshold = ThresholdFor(changeover.before, previous),
                       .previous_threshold_today = ThresholdFor(changeover.before, rate)});
  }
  return matches;
}

std::vector<VersionReport> CompareVersions(const MonitorSpec& spec, const History& history,
                                           const Forecaster& forecaster) {
  std::vector<VersionReport> reports;
  for (const Version& version : history.VersionList()) {
    const std::optional<SegmentId> own = SegmentOf(history, version.name);
    if (!own) continue;
    const Changeover changeover = ChangeoverTo(version, spec, history, forecaster);
    VersionReport& report = reports.emplace_back(version.name, version.first, version.previous);
    for (size_t tier = 0; tier < spec.points.size(); ++tier) {
      report.points.push_back(
          {.approved = spec.points[tier].Approves(version.name),
           .flagged_rate = FlagsOf(changeover.own, tier).FlaggedRate(),
           .previous_flagged_rate = FlagsOf(changeover.before, tier).FlaggedRate(),
           .matching_threshold = changeover.MatchingThreshold(tier)});
    }
    if (const auto previous = SegmentOf(history, version.previous))
      CompareAtEqualAge(spec, forecaster, *own, *previous, report);
  }
  return reports;
}

}  // namespace cutoffd
