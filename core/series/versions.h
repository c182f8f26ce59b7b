#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/time.h"

namespace cutoffd {

struct Version {
  std::string name;
  Time first;  // Of its events.
  Time last;
  std::optional<std::string> previous;
};

// When each model version scored. Unlike its segment, this outlasts its events.
class Versions {
 public:
  void Note(const std::string& name, Span seen);

  // Oldest first. A version's previous one is the newest of those that were still scoring when it
  // came, so that a canary that was withdrawn is not taken for the model in use.
  [[nodiscard]] std::vector<Version> List() const;

 private:
  friend class History;

  std::map<std::string, Span> seen_;
};

}  // namespace cutoffd
