#pragma once

#include <string>

#include "config/load.h"
#include "daemon/small_file.h"

namespace cutoffd {

// Throws a UsageError that names the file, the line and the cause.
[[nodiscard]] inline Settings LoadSettings(const std::string& file) {
  return ParseSettings(ReadSmallFile(file), file);
}

}  // namespace cutoffd
