#pragma once

#include <string>

#include "config/node.h"

namespace cutoffd::config {

// Throws UsageError.
[[nodiscard]] Node ParseYaml(const std::string& text, const std::string& file);

}  // namespace cutoffd::config
