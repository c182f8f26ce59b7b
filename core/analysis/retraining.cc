#include "core/analysis/retraining.h"

#include <cmath>

#include "core/analysis/equal_age.h"

namespace cutoffd {
namespace {

// Versions are compared around the changeover, so that later drift is not put down to them.
constexpr Duration kComparedFor = 7 * kDay;
constexpr double kLeastFlags = 10;

PointTraffic FlagsOf(const Evidence& evidence, size_t tier) {
  PointTraffic flags;
  for (const JudgedStep& step : evidence.steps) {
    if ((step.judged & 1U << tier) != 0) flags.judged += std::llround(step.events);
    if ((step.flagged & 1U << tier) != 0) flags.flagged += std::llround(step.events);
  }
  return flags;
}

// The edge from which the share of events is nearest to `rate`.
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

}  // namespace

std::vector<VersionReport> CompareVersions(const MonitorSpec& spec, const History& history,
                                           const Forecaster& forecaster) {
  const auto segment_of = [&](const std::optional<std::string>& version) {
    return version ? history.SegmentTable().Find(VersionSegment(*version)) : std::nullopt;
  };
  const auto evidence_of = [&](const std::optional<std::string>& version, Span span) {
    const auto segment = segment_of(version);
    if (!segment) return std::optional<Evidence>();
    return std::optional(
        Read(forecaster.Take(*segment, history.Quality().Widen(span)), spec).evidence);
  };
  std::vector<VersionReport> reports;
  for (const Version& version : history.VersionList()) {
    const Span week{version.first, version.first + kComparedFor};
    const std::optional<Evidence> own = evidence_of(version.name, week);
    if (!own) continue;
    const Evidence before =
        evidence_of(version.previous, {week.start - kComparedFor, week.end}).value_or(Evidence());
    VersionReport& report = reports.emplace_back(version.name, version.first, version.previous);
    for (size_t tier = 0; tier < spec.points.size(); ++tier) {
      const PointTraffic previous = FlagsOf(before, tier);
      VersionPoint& point = report.points.emplace_back(
          VersionPoint{.approved = spec.points[tier].Approves(version.name),
                       .flagged_rate = FlagsOf(*own, tier).FlaggedRate(),
                       .previous_flagged_rate = previous.FlaggedRate()});
      if (static_cast<double>(previous.flagged) < kLeastFlags) continue;
      point.matching_threshold = ThresholdFor(*own, previous.FlaggedRate().value());
    }
    if (const auto previous = segment_of(version.previous)) {
      CompareAtEqualAge(spec, forecaster, segment_of(version.name).value(), *previous, report);
    }
  }
  return reports;
}

}  // namespace cutoffd
