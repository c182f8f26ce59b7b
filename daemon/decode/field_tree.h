#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/decode/record.h"

namespace cutoffd {

// The wanted fields as a tree of keys. A `kafka:` field is a top-level key of that very name, which
// is how a file can supply it.
struct Branch {
  std::string key;
  std::optional<size_t> index;  // The key as an array index.
  // For JSON: the first eight bytes of the key and its closing quote, and which of them there are.
  uint64_t start = 0;
  uint64_t start_mask = 0;
  std::optional<FieldTable::Slot> slot;
  FieldTable::Kind kind = FieldTable::Kind::kText;
  std::vector<Branch> children;

  [[nodiscard]] static Branch Of(const FieldTable& fields);
  // Null if that is not wanted.
  [[nodiscard]] const Branch* Find(std::string_view name) const;
  [[nodiscard]] const Branch* At(size_t place) const;
};

}  // namespace cutoffd
