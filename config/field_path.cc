#include "config/field_path.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace cutoffd {
namespace {

constexpr size_t kMaxSteps = 32;

std::vector<std::string> PointerSteps(const std::string& pointer) {
  std::vector<std::string> steps = absl::StrSplit(pointer.substr(1), '/');
  for (std::string& step : steps) step = absl::StrReplaceAll(step, {{"~1", "/"}, {"~0", "~"}});
  return steps;
}

// Empty if the path is not well formed.
std::vector<std::string> DottedSteps(std::string_view rest) {
  std::vector<std::string> steps;
  while (!rest.empty()) {
    const bool index = rest.starts_with('[');
    if (!steps.empty() && !index && !rest.starts_with('.')) return {};
    if (!steps.empty() || index) rest.remove_prefix(1);
    const size_t length = std::min(
        index ? rest.find_first_not_of("0123456789") : rest.find_first_of(".[]"), rest.size());
    if (length == 0 || (index && !rest.substr(length).starts_with(']'))) return {};
    steps.emplace_back(rest.substr(0, length));
    rest.remove_prefix(length + (index ? 1 : 0));
  }
  return steps;
}

}  // namespace

FieldPath FieldPath::Of(std::vector<std::string> steps) {
  std::string text = absl::StrJoin(steps, ".");
  if (const auto dotted = Parse(text);
      !dotted || dotted->place != Place::kBody || dotted->steps != steps) {
    text.clear();
    for (const std::string& step : steps)
      text += '/' + absl::StrReplaceAll(step, {{"~", "~0"}, {"/", "~1"}});
  }
  return {std::move(text), Place::kBody, std::move(steps)};
}

std::optional<FieldPath> FieldPath::Parse(std::string_view text) {
  constexpr std::string_view kHeader = "kafka:header:";
  FieldPath path{.text = std::string(text)};
  if (text == "kafka:key") return FieldPath{path.text, Place::kKafkaKey, {}};
  if (text == "kafka:timestamp") return FieldPath{path.text, Place::kKafkaTimestamp, {}};
  if (text.starts_with(kHeader) && text != kHeader) {
    return FieldPath{path.text, Place::kKafkaHeader, {path.text.substr(kHeader.size())}};
  }
  if (text.starts_with("kafka:")) return std::nullopt;
  path.steps = text.starts_with('/') ? PointerSteps(path.text) : DottedSteps(text);
  if (path.steps.empty() || path.steps.size() > kMaxSteps) return std::nullopt;
  return path;
}

}  // namespace cutoffd
