#include "config/node.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"

namespace cutoffd::config {

std::string Node::Location() const { return fmt::format("{}:{}", document->file, line); }

void Node::Fail(std::string_view cause) const {
  throw UsageError(fmt::format("{}: {}{}{}", Location(), path, path.empty() ? "" : ": ", cause));
}

void Node::FailExpecting(std::string_view expected) const {
  std::string found = "nothing";
  if (kind == Kind::kScalar) found = fmt::format("'{:.60}'", written);
  if (kind == Kind::kList) found = children.empty() ? "an empty list" : "a list";
  if (kind == Kind::kMap) found = children.empty() ? "an empty map" : "a map";
  Fail(fmt::format("expected {}, but found {}", expected, found));
}

const Node* Node::Find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

}  // namespace cutoffd::config
