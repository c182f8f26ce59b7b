#pragma once

#include <vector>

#include "core/analysis/rows.h"
#include "core/forecast/forecaster.h"
#include "core/model/spec.h"
#include "core/series/history.h"

namespace cutoffd {

// How one point flags under a version, and under the one before it.
struct RateMatch {
  double rate_today = 0;  // The share of the version's events that today's threshold flags.
  double previous_rate = 0;
  bool differs = false;             // Whether those two are clearly apart.
  std::optional<double> threshold;  // At which the version would flag `previous_rate`.
  // At which the previous version flags `previous_rate`, and `rate_today`. None is "flag nothing".
  std::optional<double> previous_threshold;
  std::optional<double> previous_threshold_today;
};

// The edge from which the share of events is nearest to `rate`. None if that is under ten events.
[[nodiscard]] std::optional<double> ThresholdFor(const Evidence& evidence, double rate);
[[nodiscard]] double ShareFlaggedToday(const Evidence& evidence, size_t tier);

// For each point. It needs no labels.
[[nodiscard]] std::vector<RateMatch> MatchRates(const MonitorSpec& spec, const History& history,
                                                const Forecaster& forecaster,
                                                const Version& version);

// Sets each model version whose events are still kept beside the one before it, oldest first.
// A retrained model scores differently, so a threshold that stays put flags another share.
[[nodiscard]] std::vector<VersionReport> CompareVersions(const MonitorSpec& spec,
                                                         const History& history,
                                                         const Forecaster& forecaster);

}  // namespace cutoffd
