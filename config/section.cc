#include "config/section.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace cutoffd::config {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

}  // namespace

void ReadSection(const Node& node, std::string_view name, const std::vector<Setting>& settings) {
  std::vector<std::string_view> keys;
  for (const Setting& setting : settings) keys.push_back(setting.key);
  if (node.kind != Node::Kind::kMap && node.kind != Node::Kind::kNull) {
    node.FailExpecting(fmt::format("a map with keys such as {}", fmt::join(keys, ", ")));
  }
  for (const Node& child : node.children) {
    if (std::ranges::find(keys, child.key) != keys.end()) continue;
    const std::string typed = absl::AsciiStrToLower(child.key);
    const auto nearest =
        std::ranges::min(keys, {}, [&](std::string_view key) { return EditDistance(typed, key); });
    child.Fail(fmt::format("unknown key '{}'; the nearest is '{}' (valid here: {})", child.key,
                           nearest, fmt::join(keys, ", ")));
  }
  for (const Setting& setting : settings) {
    const Node* value = node.Find(setting.key);
    node.document->keys[fmt::format("{}.{}", name, setting.key)] |= value != nullptr;
    if (value != nullptr) {
      setting.read(*value);
    } else if (!setting.needed_for.empty()) {
      node.Fail(fmt::format("missing key '{}': {}", setting.key, setting.needed_for));
    }
  }
}

std::span<const Node> Entries(const Node& node) {
  if (node.kind != Node::Kind::kMap && node.kind != Node::Kind::kNull) node.FailExpecting("a map");
  return node.children;
}

std::span<const Node> Items(const Node& node) {
  if (node.kind == Node::Kind::kScalar) return {&node, 1};
  if (node.kind != Node::Kind::kList || node.children.empty()) {
    node.FailExpecting("a list of one or more");
  }
  return node.children;
}

}  // namespace cutoffd::config
