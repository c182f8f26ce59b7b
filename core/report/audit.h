#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/spec.h"
#include "core/state/fields.h"

namespace cutoffd {

// A setting's value: a number, a description or, with neither, none.
struct SettingValue {
  std::optional<double> number;
  std::optional<std::string> text;

  // Empty for none.
  [[nodiscard]] std::string Text() const;
  bool operator==(const SettingValue&) const = default;

  void Fields(FieldVisitor& field) {
    field(1, "number", number);
    field(2, "text", text);
  }
};

[[nodiscard]] SettingValue Describe(const Threshold& threshold);

struct AuditEntry {
  Time time;
  std::string what;
  std::string point;  // Empty for a model version.
  SettingValue from;
  SettingValue to;

  void Fields(FieldVisitor& field) {
    field(1, "time", time);
    field(2, "what", what);
    field(3, "point", point);
    field(4, "from", from);
    field(5, "to", to);
  }
};

// The history of a monitor's thresholds, costs, limits and approvals, across restarts.
class Audit {
 public:
  // Notes how `points` differ from the last ones, unless they are the monitor's first. Gives the
  // names of those that had another threshold.
  std::vector<std::string> Configure(std::span<const PointSpec> points, bool first, Time wall);

  // Oldest first.
  [[nodiscard]] std::span<const AuditEntry> Entries() const { return entries_; }

  void Fields(FieldVisitor& field) {
    field(1, "settings", settings_);
    field(2, "entries", entries_);
  }

 private:
  struct SettingName {
    std::string point;
    std::string what;

    auto operator<=>(const SettingName&) const = default;
    void Fields(FieldVisitor& field) {
      field(1, "point", point);
      field(2, "what", what);
    }
  };
  using Settings = std::map<SettingName, SettingValue>;

  Settings settings_;
  std::vector<AuditEntry> entries_;
};

}  // namespace cutoffd
