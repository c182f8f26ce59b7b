#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/rows.h"
#include "core/state/fields.h"

// What a report shows of the alerts.
namespace cutoffd {

struct AlertKey {
  std::string alert;
  std::string segment = "all";
  std::string point;  // Empty if the alert has none.

  auto operator<=>(const AlertKey&) const = default;
  void Fields(FieldVisitor& field) {
    field(1, "alert", alert);
    field(2, "segment", segment);
    field(3, "point", point);
  }
};

struct Episode {
  AlertKey key;
  Time since;
  std::optional<Time> until;
  std::string summary;  // As of its start.

  void Fields(FieldVisitor& field) {
    field(1, "key", key);
    field(2, "since", since);
    field(3, "until", until);
    field(4, "summary", summary);
  }
};

enum class AlertState : uint8_t { kTooLittleData, kOk, kFiring };

struct AlertStatus {
  AlertKey key;
  AlertState state = AlertState::kTooLittleData;
};

// What one point flagged in one hour, or as much of it as has been judged.
struct FlaggedHour {
  Time start;
  std::optional<double> rate;
  std::optional<RateBand> band;
};

using FlaggedHours = std::map<std::string, std::vector<FlaggedHour>>;  // By point, oldest first.

}  // namespace cutoffd
