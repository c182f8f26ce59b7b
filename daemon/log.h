#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <utility>

// Logging to standard error, from any thread. It keeps spdlog's headers out of the rest.
namespace cutoffd::log {

enum class Level : uint8_t { kInfo, kWarning, kError };

void Write(Level level, std::string_view message);

// A daemon's lines begin with the time. A command's do not.
void ShowTimes();

template <typename... Args>
void Info(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kInfo, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Warning(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kWarning, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Error(fmt::format_string<Args...> format, Args&&... args) {
  Write(Level::kError, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cutoffd::log
