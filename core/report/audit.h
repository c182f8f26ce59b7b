#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/model/spec.h"
#include "core/report/report.h"
#include "core/state/records.h"

namespace cutoffd {

[[nodiscard]] AuditEntry::Value Describe(const Threshold& threshold);
// Empty for none.
[[nodiscard]] std::string Text(const AuditEntry::Value& value);

// The history of a monitor's thresholds, costs, limits and approvals, across restarts.
class Audit {
 public:
  explicit Audit(const StateRecords& stored);
  // Lists its record, if that has changed since the last call.
  void Save(StateChanges& changes);

  // Notes how `points` differ from the last ones. A monitor's first config is no change.
  void Configure(std::span<const PointSpec> points, Time wall);

  // Oldest first.
  [[nodiscard]] std::span<const AuditEntry> Changes() const { return changes_; }

 private:
  using Settings =
      std::map<std::pair<std::string, std::string>, AuditEntry::Value>;  // By point and what.

  std::optional<Settings> settings_;
  std::vector<AuditEntry> changes_;
  bool saved_ = true;
};

}  // namespace cutoffd
