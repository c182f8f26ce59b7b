#pragma once

#include <string>
#include <string_view>

namespace cutoffd {

// Both throw a UsageError, which never shows the content.

// Of at most 1 MiB, and without a byte-order mark.
[[nodiscard]] std::string ReadSmallFile(const std::string& file);
// Its errors name the setting and not the file, in case the secret was given in place of a path.
[[nodiscard]] std::string ReadSecret(const std::string& file, std::string_view setting);

}  // namespace cutoffd
