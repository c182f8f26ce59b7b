#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/curve/bins.h"
#include "core/decision/costs.h"
#include "core/time.h"

// What a monitor measures, apart from where its records come from and how they are spelled.
namespace cutoffd {

inline constexpr size_t kMaxPoints = 8;
inline constexpr size_t kMaxSegmentFields = 16;  // Beside the version.

struct PointSpec {
  std::string name;
  double threshold = 0;
  std::optional<Costs> costs;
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
};

enum class Unlabeled : uint8_t { kUnknown, kNegative };

// `blocked: never` differs from saying nothing: only the first vouches that nothing was blocked.
enum class Blocking : uint8_t { kUnstated, kNever, kSome };

struct MonitorSpec {
  std::string name;
  Scale scale = Scale::kProbability;
  std::vector<SourceSpec> sources;  // Lowest rank first. Empty if the monitor has no labels.
  Unlabeled unlabeled = Unlabeled::kUnknown;
  Blocking blocking = Blocking::kUnstated;
  std::optional<Duration> maturity;
  Duration horizon = 30 * kDay;
  std::vector<PointSpec> points;            // Mildest first.
  std::vector<std::string> segment_fields;  // With "version" last, if there is one.
  size_t max_segment_values = 200;
  std::vector<WindowSpec> traffic_windows{
      {"5m", std::chrono::minutes(5)}, {"1h", std::chrono::hours(1)}, {"24h", kDay}};
  std::vector<WindowSpec> quality_windows{{"1d", kDay}, {"7d", 7 * kDay}, {"30d", 30 * kDay}};
};

}  // namespace cutoffd
