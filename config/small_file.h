#pragma once

#include <string>

namespace cutoffd {

// Of at most 1 MiB. These two throw a UsageError, which never shows the content.
[[nodiscard]] std::string ReadSmallFile(const std::string& file);
[[nodiscard]] std::string ReadSecret(const std::string& file);

}  // namespace cutoffd
