#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cutoffd::config {

// For each key that the config's readers declared, as "section.key", whether the document used it.
using KeyUse = std::map<std::string, bool>;

struct Document {
  std::string file;
  KeyUse keys;
};

// A YAML value, with aliases, merge keys and ${ENV} resolved, and no key repeated.
struct Node {
  enum class Kind : uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  std::string key;      // Within its map.
  std::string path;     // As in "monitors[0].scores.topic".
  std::string text;     // A scalar's value.
  std::string written;  // The same before expansion. Errors show this, so as not to show secrets.
  std::vector<Node> children;
  int line = 1;
  std::shared_ptr<Document> document;

  // As in "cutoffd.yaml:12".
  [[nodiscard]] std::string Location() const;
  // Both throw a UsageError that begins with the location and the path.
  [[noreturn]] void Fail(std::string_view cause) const;
  [[noreturn]] void FailExpecting(std::string_view expected) const;

  // Null if this is no map, or has no such key.
  [[nodiscard]] const Node* Find(std::string_view name) const;
};

}  // namespace cutoffd::config
