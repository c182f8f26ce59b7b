#include "daemon/decode/validator.h"

#include <algorithm>

#include "core/base/comparable.h"

namespace cutoffd {

std::optional<bool> ValidLabel(const FieldValue& value, const SourceSpec& source) {
  if (IsAmong(value, source.negative)) return false;
  if (IsAmong(value, source.positive)) return true;
  return std::nullopt;
}

bool IsAmong(const FieldValue& value, std::span<const std::string> listed) {
  TextBuffer buffer;
  const std::string_view text = value.AsText(buffer);
  // Most values are written as they are listed, and need no copy.
  return std::ranges::find(listed, text) != listed.end() ||
         std::ranges::find(listed, Comparable(text)) != listed.end();
}

}  // namespace cutoffd
