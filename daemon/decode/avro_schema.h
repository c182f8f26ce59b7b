#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "daemon/decode/reader.h"

namespace cutoffd {

struct AvroType {
  // The first eight are Avro's primitives, in the order of their names in avro_schema.cc.
  enum class Kind : uint8_t {
    kNull,
    kBoolean,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kBytes,
    kString,
    kFixed,
    kEnum,
    kRecord,
    kUnion,
    kArray,
    kMap
  };
  enum class Logical : uint8_t {
    kNone,
    kDecimal,
    kUuid,
    kDate,
    kLocalMillis,
    kLocalMicros,
    kLocalNanos
  };
  struct Part {
    std::vector<std::string> names;  // A field's name and aliases, or a symbol.
    const AvroType* type = nullptr;
  };

  Kind kind = Kind::kNull;
  Logical logical = Logical::kNone;
  int64_t size = 0;
  int64_t scale = 0;
  std::vector<Part> parts;  // Fields, symbols, branches, or the one type of the items.
};

// Avro's C library drops logical types and trusts the lengths in a record, so this does its own.
class AvroSchema {
 public:
  // Throws a UsageError that names the cause.
  explicit AvroSchema(const SchemaTexts& texts);
  AvroSchema(const AvroSchema&) = delete;
  AvroSchema& operator=(const AvroSchema&) = delete;
  ~AvroSchema() = default;

  [[nodiscard]] const AvroType& Root() const { return *root_; }

 private:
  std::deque<AvroType> types_;
  const AvroType* root_ = nullptr;
};

}  // namespace cutoffd
