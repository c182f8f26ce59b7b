#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/base/time.h"

namespace cutoffd {

// Stored by number: add new ones at the end.
enum class Alert : uint8_t {
  kFlaggedRateShift,
  kScoresStalled,
  kRecordsRejected,
  kScoreDrift,
  kThresholdDrift,
  kThresholdStale,
  kQualityDrop,
  kScoresInverted,
  kTargetUnreachable,
  kLabelsStalled,
  kLabelsUnmatched,
  kOutcomeDrift,
};

inline constexpr std::array<std::string_view, 12> kAlertNames = {
    "flagged_rate_shift", "scores_stalled",  "records_rejected", "score_drift",
    "threshold_drift",    "threshold_stale", "quality_drop",     "scores_inverted",
    "target_unreachable", "labels_stalled",  "labels_unmatched", "outcome_drift"};

[[nodiscard]] constexpr std::string_view Name(Alert alert) {
  return kAlertNames.at(static_cast<size_t>(alert));
}

// Each alert's least effect that is worth firing for. config/reference.yaml explains them.
struct AlertSpec {
  std::array<bool, kAlertNames.size()> disabled{};
  double rate_ratio = 1.2;
  double stalled_share = 0.2;
  double rejected_share = 0.05;
  double psi = 0.02;
  double saving = 0.02;
  double version_ratio = 1.25;
  double roc_auc_drop = 0.02;
  std::optional<double> min_roc_auc;
  std::optional<double> min_precision;
  std::optional<double> min_recall;
  double inverted_roc_auc = 0.45;
  double shortfall = 0.02;
  Duration quiet = std::chrono::hours(30);
  double matched_share = 0.5;
  double outcome_ratio = 1.25;

  std::optional<Time> baseline_from;
  std::vector<Span> special_periods;
  // How far the monitor's time zone is ahead of UTC.
  std::function<Duration(Time)> utc_offset = [](Time) { return Duration::zero(); };

  [[nodiscard]] bool Enabled(Alert alert) const { return !disabled.at(static_cast<size_t>(alert)); }
};

struct AlertKey {
  Alert alert = Alert::kFlaggedRateShift;
  std::string segment = "all";
  std::string point;  // Empty if the alert has none.

  auto Members() { return std::tie(alert, segment, point); }
  auto operator<=>(const AlertKey&) const = default;
};

struct Episode {
  AlertKey key;
  Time since;
  std::optional<Time> until;
  std::string summary;  // As of its start.

  auto Members() { return std::tie(key, since, until, summary); }
};

enum class AlertState : uint8_t { kTooLittleData, kOk, kFiring };

struct AlertStatus {
  AlertKey key;
  AlertState state = AlertState::kTooLittleData;
};

// The flagged rate that the baseline expects, and the rates beyond which it would fire.
struct RateBand {
  double expected = 0;
  double lower = 0;
  double upper = 0;
};

// What one point flagged in one hour, or as much of it as has been judged.
struct FlaggedHour {
  Time start;
  std::optional<double> rate;
  std::optional<RateBand> band;
};

using FlaggedHours = std::map<std::string, std::vector<FlaggedHour>>;  // By point, oldest first.

}  // namespace cutoffd
