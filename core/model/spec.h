#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.h"
#include "core/model/alert_spec.h"
#include "core/model/bins.h"
#include "core/model/costs.h"
#include "core/model/limits.h"

// What a monitor measures, apart from where its records come from and how they are spelled.
namespace cutoffd {

inline constexpr std::string_view kVersionField = "version";
[[nodiscard]] inline std::string VersionSegment(const std::string& version) {
  return std::string(kVersionField) + '=' + version;
}

inline constexpr size_t kMaxPoints = 8;
inline constexpr size_t kMaxSegmentFields = 16;  // Beside the version.

// One score for all events, one for each value of a field, or one that each event carries.
struct Threshold {
  enum class Kind : uint8_t { kUniform, kByValue, kCarried };

  std::optional<double> standard;  // For every event that has no other. Only kCarried may lack it.
  Kind kind = Kind::kUniform;
  std::string field;
  std::map<std::string, double> by_value;  // The values are Comparable.

  [[nodiscard]] std::optional<double> Uniform() const {
    return kind == Kind::kUniform ? standard : std::nullopt;
  }
  // For kByValue and kUniform. `value` must be Comparable.
  [[nodiscard]] double For(const std::string& value) const {
    const auto own = by_value.find(value);
    return own != by_value.end() ? own->second : standard.value();
  }
};

struct PointSpec {
  std::string name;
  Threshold threshold;
  std::optional<Costs> costs;
  Limits limits;
  std::string approved_by;
  std::vector<std::string> approved_for;  // Model versions, with * and ? as wildcards.

  // None if the point names no versions.
  [[nodiscard]] std::optional<bool> Approves(const std::string& version) const;
};

struct WindowSpec {
  std::string name;  // As spelled in the config.
  Duration length{};
};

struct SourceSpec {
  std::string name;
  // The label values of each class, in lower case.
  std::vector<std::string> positive{"1", "true"};
  std::vector<std::string> negative{"0", "false"};
  std::optional<Duration> expect_every;
};

enum class Unlabeled : uint8_t { kUnknown, kNegative };

// `blocked: never` differs from saying nothing: only the first vouches that nothing was blocked.
enum class Blocking : uint8_t { kUnstated, kNever, kByScore, kByField };

struct MonitorSpec {
  std::string name;
  Scale scale = Scale::kProbability;
  bool has_amounts = false;
  std::optional<Duration> expect_scores_every;
  std::vector<SourceSpec> sources;  // Lowest rank first. Empty if the monitor has no labels.
  Unlabeled unlabeled = Unlabeled::kUnknown;
  Blocking blocking = Blocking::kUnstated;
  std::optional<Duration> maturity;
  Duration horizon = 30 * kDay;
  std::vector<std::pair<Duration, double>>
      delay_curve;                          // The share reported by each age. Both rise.
  std::vector<PointSpec> points;            // Mildest first.
  std::vector<std::string> segment_fields;  // With kVersionField last, if there is one.
  size_t max_segment_values = 200;
  std::vector<WindowSpec> traffic_windows{
      {"5m", std::chrono::minutes(5)}, {"1h", std::chrono::hours(1)}, {"24h", kDay}};
  std::vector<WindowSpec> quality_windows{{"1d", kDay}, {"7d", 7 * kDay}, {"30d", 30 * kDay}};
  AlertSpec alerts;

  [[nodiscard]] std::vector<WindowSpec> QualityWindowsByLength() const;
  // The age at which an event is taken to have all its labels.
  [[nodiscard]] Duration FinalAge() const { return maturity.value_or(horizon); }
};

}  // namespace cutoffd
