#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bytes.h"
#include "core/scored.h"

namespace cutoffd {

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

  // `all`, then the segments of each configured field by value, each with its name.
  [[nodiscard]] std::vector<std::pair<SegmentId, std::string>> List() const;

 private:
  struct Segment {
    std::string field;  // Empty if the number is free.
    std::string value;
    Time newest;
  };
  struct Field {
    std::string name;
    absl::flat_hash_map<std::string, SegmentId> ids;
  };

  void Index();

  std::vector<Segment> segments_{{"all", "", Time::max()}};  // By number.
  std::vector<Field> fields_;
  size_t max_values_ = 0;
};

}  // namespace cutoffd
