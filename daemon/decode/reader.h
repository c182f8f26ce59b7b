#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/decode/record.h"

namespace cutoffd {

inline constexpr int kMaxNesting = 64;

// Picks a table's fields out of records of one format and schema. Not thread-safe.
class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  // The values last as long as `bytes`, and until the next call.
  [[nodiscard]] virtual std::optional<Fault> Read(std::string_view bytes, Record& record) = 0;
  // The fields that such a record has, to a few levels deep, whatever the table holds.
  [[nodiscard]] virtual std::vector<FieldPath> List(std::string_view bytes) = 0;
};

inline constexpr size_t kMaxListedDepth = 5;
inline constexpr size_t kMaxListedFields = 500;

inline constexpr size_t kMaxSchemaFiles = 200;

struct SchemaText {
  std::string name;
  std::string text;
};
// A schema, after all those that it refers to.
using SchemaTexts = std::vector<SchemaText>;

}  // namespace cutoffd
