#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/model/scored.h"
#include "core/model/spec.h"
#include "core/series/versions.h"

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
  Segments() = default;
  explicit Segments(ByteReader& stored);
  void Save(ByteWriter& out) const;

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
  void NoteVersions(Versions& versions) const;

 private:
  struct Segment {
    std::string field;  // Empty if the number is free.
    std::string value;
    Span seen;  // From its first event to its last.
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
