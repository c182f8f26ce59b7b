#include "daemon/decode/record.h"

#include <fmt/core.h>

#include <algorithm>

#include "daemon/text/printable.h"

namespace cutoffd {

std::string Fault::Describe() const {
  if (time && field.empty())
    return fmt::format("{}: it is dated {}", Name(reason), FormatTime(*time));
  if (field.empty()) return fmt::format("{}: {}", Name(reason), value);
  if (value.empty()) return fmt::format("{}: `{}` is missing or null", Name(reason), field);
  if (value == kNestedText)
    return fmt::format("{}: `{}` is an object or array", Name(reason), field);
  return fmt::format("{}: `{}` is '{}'", Name(reason), field, Printable(value));
}

FieldTable::Slot FieldTable::Add(const FieldPath& path, Need need, Kind kind) {
  for (Slot slot = 0; slot < fields_.size(); ++slot) {
    Field& field = fields_[slot];
    if (field.path.place != path.place || field.path.steps != path.steps) continue;
    field.need = std::max(field.need, need);
    field.kind = std::max(field.kind, kind);
    return slot;
  }
  fields_.push_back({path, need, kind});
  return fields_.size() - 1;
}

}  // namespace cutoffd
