#pragma once

#include <memory>
#include <string_view>

#include "daemon/decode/record.h"

namespace cutoffd {

// Picks a table's fields out of JSON objects, in one pass. Not thread-safe.
// A `kafka:` field is looked for under that very name, which is how a file can supply it.
class JsonReader {
 public:
  explicit JsonReader(const FieldTable& fields);
  JsonReader(JsonReader&&) noexcept;
  JsonReader& operator=(JsonReader&&) noexcept;
  ~JsonReader();

  // Gives a fault unless `text` is one JSON object. The values last until the next call.
  [[nodiscard]] std::optional<Fault> Read(std::string_view text, Record& record);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutoffd
