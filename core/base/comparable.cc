#include "core/base/comparable.h"

#include <absl/strings/ascii.h>

namespace cutoffd {

std::string Comparable(std::string_view value) {
  std::string text(value);
  absl::StripAsciiWhitespace(&text);
  absl::AsciiStrToLower(&text);
  const size_t point = text.find_first_not_of("-0123456789");
  if (point > 0 && point < text.size() &&
      (text[point] == '.' || (text[point] == ',' && text.size() - point != 4)) &&
      text.find_first_not_of('0', point + 1) == std::string::npos) {
    text.resize(point);
  }
  return text;
}

}  // namespace cutoffd
