#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.h"

// Each of the readers throws a UsageError that names the option.
namespace cutoffd {

// `zone` applies if the text has no offset.
[[nodiscard]] Time TimeArgument(std::string_view option, const std::string& text,
                                const std::string& zone);
[[nodiscard]] Duration DurationArgument(std::string_view option, const std::string& text);
// None for an empty text.
[[nodiscard]] std::optional<double> NumberArgument(std::string_view option, const std::string& text,
                                                   double lowest, double highest);

// Writes a command's result to standard output. Throws if that fails, as on a full disk.
void PrintResult(std::string_view text);
void WriteResult(const std::string& path, std::string_view text);
// Creates the folder if need be.
void WriteResults(const std::string& dir, const std::map<std::string, std::string>& by_name);

}  // namespace cutoffd
