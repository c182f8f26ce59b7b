#pragma once

#include <string>

#include "config/node.h"
#include "config/settings.h"

namespace cutoffd {

// These two throw a UsageError that names the file, the line and the cause.
[[nodiscard]] Settings ParseSettings(std::string text, const std::string& file);

[[nodiscard]] Settings ReadSettings(const config::Node& root);

}  // namespace cutoffd
