#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/report.h"
#include "core/spec.h"
#include "core/state.h"

namespace cutoffd {

[[nodiscard]] Change::Value Describe(const Threshold& threshold);
// Empty for none.
[[nodiscard]] std::string Text(const Change::Value& value);

// The history of a monitor's thresholds, costs, limits and approvals, across restarts.
class Audit {
 public:
  explicit Audit(const StateRecords& stored);
  // Lists its record, if that has changed since the last call.
  void Save(StateChanges& changes);

  // Notes how `points` differ from the last ones. A monitor's first config is no change.
  void Configure(std::span<const PointSpec> points, Time wall);

  // Oldest first.
  [[nodiscard]] std::span<const Change> Changes() const { return changes_; }

 private:
  using Settings =
      std::map<std::pair<std::string, std::string>, Change::Value>;  // By point and what.

  std::optional<Settings> settings_;
  std::vector<Change> changes_;
  bool saved_ = true;
};

}  // namespace cutoffd
