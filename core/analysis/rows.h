#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/evaluation.h"
#include "core/forecast/completeness.h"
#include "core/model/basis.h"
#include "core/series/coverage.h"

// The rows of a report: plain values, each about one window or one model version.
namespace cutoffd {

// The flagged rate that the baseline expects, and the rates beyond which it would fire.
struct RateBand {
  double expected = 0;
  double lower = 0;
  double upper = 0;
};

struct PointTraffic {
  int64_t judged = 0;  // Fewer than the window's events while the point is newer than it.
  int64_t flagged = 0;
  std::optional<double> threshold;  // If all of the segment's events have the same.
  std::optional<RateBand> band;

  [[nodiscard]] std::optional<double> FlaggedRate() const {
    return Ratio(static_cast<double>(flagged), static_cast<double>(judged));
  }
};

// The events from one score up to the next band's.
struct ScoreBand {
  double from = 0;
  int64_t events = 0;
};

struct TrafficRow {
  std::string segment;
  std::string window;
  Span span;
  int64_t events = 0;
  std::vector<PointTraffic> points;
  std::vector<ScoreBand> bands;  // Only for `all`.
};

struct QualityRow : Coverage {
  std::string segment;
  std::string window;
  Basis basis = Basis::kObserved;
  Span span;
  Evaluation evaluation;
  Completeness completeness;
};

// What to do about a point's threshold.
struct PointAdvice {
  enum class Action : uint8_t { kUnknown, kKeep, kChange };

  Action action = Action::kUnknown;
  std::optional<double> threshold;  // Today's for kKeep. For kChange, none is "flag nothing".
  std::string reason;               // One sentence.
  std::optional<std::string> version;
  // Of the row of `all` that it goes by. There is none without healthy labels.
  std::optional<Basis> basis;
  std::string window;
};

inline constexpr std::array kActions = {PointAdvice::Action::kKeep, PointAdvice::Action::kChange,
                                        PointAdvice::Action::kUnknown};

[[nodiscard]] constexpr std::string_view Name(PointAdvice::Action action) {
  constexpr std::array<std::string_view, kActions.size()> kNames = {"unknown", "keep", "change"};
  return kNames.at(static_cast<size_t>(action));
}

// A figure of a version and of the one before it, whose labels count only as far as they would have
// come at the ages of the newer one's events.
struct AtEqualAge {
  enum class Finding : uint8_t { kUnknown, kSimilar, kBetter, kWorse };

  std::optional<double> own;
  std::optional<double> previous;
  Finding finding = Finding::kUnknown;
};

[[nodiscard]] constexpr std::string_view Name(AtEqualAge::Finding finding) {
  constexpr std::array<std::string_view, 4> kNames = {"unknown", "similar", "better", "worse"};
  return kNames.at(static_cast<size_t>(finding));
}

struct VersionPoint {
  std::optional<bool> approved;        // None if the point names no versions.
  std::optional<double> flagged_rate;  // In the version's first week.
  std::optional<double> previous_flagged_rate;
  std::optional<double> matching_threshold;  // That would give the previous rate.
  AtEqualAge precision;
  AtEqualAge recall;
};

struct VersionReport {
  std::string name;
  Time since;
  std::optional<std::string> previous;
  std::vector<VersionPoint> points;
  AtEqualAge roc_auc;
};

}  // namespace cutoffd
