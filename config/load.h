#pragma once

#include <string>

#include "config/node.h"
#include "config/settings.h"

// Each of these throws a UsageError that names the file, the line and the cause.
namespace cutoffd {

[[nodiscard]] Settings LoadSettings(const std::string& file);

[[nodiscard]] Settings ReadSettings(const config::Node& root);

}  // namespace cutoffd
