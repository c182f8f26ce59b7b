#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/scored.h"
#include "core/model/spec.h"
#include "core/state/fields.h"

namespace cutoffd {

[[nodiscard]] inline bool IsOwnValue(std::string_view value) {
  return value != kMissingValue && value != kOtherValue;
}

struct SegmentName {
  SegmentId id = kAllSegment;
  std::string field;  // Empty for `all`.
  std::string value;

  [[nodiscard]] std::string Text() const {
    return field.empty() ? std::string(kAllSegmentName) : field + '=' + value;
  }
};

// Numbers the values of a monitor's segment fields, up to a cap for each field.
class Segments {
 public:
  void Configure(std::span<const std::string> fields, size_t max_values);

  // The segment that counts an event of this time with this value in the configured field.
  [[nodiscard]] SegmentId Admit(size_t field, std::string_view value, Time time);
  // Frees the places, and the numbers, of values with no event from `time` on.
  void ForgetBefore(Time time);

  // `all`, then the segments of each configured field by value.
  [[nodiscard]] std::vector<SegmentName> List() const;
  // Among those of List.
  [[nodiscard]] std::optional<SegmentId> Find(std::string_view name) const;
  // Versions have bins as fine as `all`, since thresholds are read from them.
  [[nodiscard]] bool HasThreeDigits(SegmentId id) const {
    return id == kAllSegment || segments_[id].field == kVersionField;
  }
  // From the first event of a segment other than `all` to its last.
  [[nodiscard]] Span Seen(SegmentId id) const { return segments_[id].seen; }
  // Calls `visit` with each model version that has a number, and the span of its events.
  void ForEachVersion(const auto& visit) const {
    for (const auto& [field, value, seen] : segments_) {
      if (field == kVersionField && IsOwnValue(value)) visit(value, seen);
    }
  }

 private:
  friend struct Catalog;

  struct Segment {
    std::string field;  // Empty if the number is free.
    std::string value;
    Span seen;  // From its first event to its last.

    void Fields(FieldVisitor& visit) {
      visit(1, "field", field);
      visit(2, "value", value);
      visit(3, "seen", seen);
    }
  };
  struct Field {
    std::string name;
    absl::flat_hash_map<std::string, SegmentId> ids;
  };

  void Index();

  std::vector<Segment> segments_{{"all", "", {Time(), Time::max()}}};  // By number.
  std::vector<Field> fields_;
  size_t max_values_ = 0;
};

}  // namespace cutoffd
