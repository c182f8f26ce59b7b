#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/field_path.h"
#include "core/model/event.h"
#include "daemon/decode/field_value.h"

namespace cutoffd {

inline constexpr size_t kMaxRecordBytes = 1 << 20;

// A record in any format, reduced to the fields that someone reads.
struct Record {
  std::vector<FieldValue> values;  // By slot.
  std::optional<Time> kafka_time;

  // Makes it that many missing values.
  void Clear(size_t slots) {
    values.resize(slots);
    for (FieldValue& value : values) value.SetText({});
  }
};

// Why a record, or one part of it, cannot be used. The views last until the next is read.
struct Fault {
  Rejection reason = Rejection::kMalformed;
  std::string_view field;
  std::string_view value;
  std::optional<Time> time;  // The record's, if that is known.
  bool of_label = false;

  // As in "bad_score: `score` is 'n/a'".
  [[nodiscard]] std::string Describe() const;
};

inline constexpr Fault kTooLarge{.reason = Rejection::kTooLarge, .value = "it is over 1 MiB"};

// The distinct fields that are read from one topic or file, however many monitors read them.
class FieldTable {
 public:
  using Slot = size_t;

  enum class Need : uint8_t {
    kOptional,
    kExpected,  // A file without this column deserves a warning,
    kRequired,  // or is of no use.
  };
  // It tells which other spellings a file may have, and whether Protobuf's unsent zero is a value.
  enum class Kind : uint8_t { kText, kId, kNumber, kOptionalNumber, kTime };
  struct Field {
    FieldPath path;
    Need need;
    Kind kind;
  };

  Slot Add(const FieldPath& path, Need need, Kind kind = Kind::kText);
  [[nodiscard]] std::span<const Field> Fields() const { return fields_; }

 private:
  std::vector<Field> fields_;
};

}  // namespace cutoffd
