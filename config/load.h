#pragma once

#include <string>

#include "config/node.h"
#include "config/settings.h"

namespace cutoffd {

// Of at most 1 MiB. These two throw a UsageError, which never shows the content.
[[nodiscard]] std::string ReadSmallFile(const std::string& file);
[[nodiscard]] std::string ReadSecret(const std::string& file);

// These two throw a UsageError that names the file, the line and the cause.
[[nodiscard]] Settings LoadSettings(const std::string& file);

[[nodiscard]] Settings ReadSettings(const config::Node& root);

}  // namespace cutoffd
