#include "config/values.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/comparable.h"
#include "core/base/number.h"

namespace cutoffd::config {
namespace {

constexpr size_t kMaxTextBytes = 4096;
constexpr std::string_view kAField =
    "a field such as a.b[0].c, /a/b, kafka:key, kafka:timestamp or kafka:header:NAME";

}  // namespace

Node KeyAsValue(const Node& node) {
  return {.kind = Node::Kind::kScalar,
          .path = node.path,
          .text = node.key,
          .written = node.key,
          .line = node.line,
          .document = node.document};
}

std::string Text(const Node& node) {
  const std::string& text = node.text;
  if (text.empty()) node.FailExpecting("text");
  // yaml-cpp reads an unclosed quote to the end of the file, whose line break it folds to a space.
  if (text.back() == ' ' || std::ranges::any_of(text, absl::ascii_iscntrl)) {
    node.Fail("the text has a line break or ends in a space; is a closing quote missing?");
  }
  if (text.size() > kMaxTextBytes || !simdjson::validate_utf8(text)) {
    node.Fail(fmt::format("the text must be UTF-8 of at most {} bytes", kMaxTextBytes));
  }
  return text;
}

std::string KeyText(const Node& node) { return Text(KeyAsValue(node)); }

double Number(const Node& node) {
  const std::optional<double> number = ParseNumber(node.text);
  if (!number) node.FailExpecting("a number such as 0.05");
  return *number;
}

double NumberWithin(const Node& node, double lowest, double highest) {
  const std::optional<double> number = ParseNumber(node.text);
  if (!number || *number < lowest || *number > highest) {
    const bool unbounded = highest == std::numeric_limits<double>::max();
    node.FailExpecting(fmt::format("a number from {:g} {}", lowest,
                                   unbounded ? "up" : fmt::format("to {:g}", highest)));
  }
  return *number;
}

size_t WholeNumber(const Node& node, size_t lowest, size_t highest) {
  const double number =
      NumberWithin(node, static_cast<double>(lowest), static_cast<double>(highest));
  if (number != std::floor(number)) node.FailExpecting("a whole number");
  return static_cast<size_t>(number);
}

Duration PositiveDuration(const Node& node) {
  const std::optional<Duration> duration = ParseDuration(node.text);
  if (!duration || *duration <= Duration::zero()) {
    node.FailExpecting("a duration such as 90s, 15m, 36h or 60d, of at most 100y");
  }
  return *duration;
}

FieldPath Field(const Node& node) {
  std::optional<FieldPath> path = node.text.empty() ? std::nullopt : FieldPath::Parse(Text(node));
  if (!path) node.FailExpecting(kAField);
  return *path;
}

FieldPath KeyField(const Node& node) { return Field(KeyAsValue(node)); }

std::vector<std::string> Values(const Node& node) {
  std::vector<std::string> values;
  for (const Node& item : Items(node)) values.push_back(Comparable(Text(item)));
  return values;
}

Setting TextSetting(std::string_view key, std::string& value, std::string_view needed_for) {
  return {key, [&value](const Node& n) { value = Text(n); }, needed_for};
}

size_t Choice(const Node& node, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, Comparable(node.text));
  if (found == choices.end()) node.FailExpecting(fmt::format("{}", fmt::join(choices, " or ")));
  return found - choices.begin();
}

}  // namespace cutoffd::config
