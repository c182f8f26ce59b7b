#include "daemon/commands/arguments.h"

#include <fmt/core.h>

#include <filesystem>

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/timestamp.h"
#include "daemon/files/gzip_file.h"

namespace cutoffd {

Time TimeArgument(std::string_view option, const std::string& text, const std::string& zone) {
  const std::optional<Time> time = ParseTimestamp(text, ZoneNamed(zone));
  if (time && *time < kLatestTime) return *time;
  throw UsageError(
      fmt::format("{}: expected a time such as 2027-01-02T10:00:00Z or 1798884000, but found '{}'",
                  option, text));
}

Duration DurationArgument(std::string_view option, const std::string& text) {
  if (const std::optional<Duration> duration = ParseDuration(text)) return *duration;
  throw UsageError(
      fmt::format("{}: expected a duration such as 90s, 36h or 7d, but found '{}'", option, text));
}

std::optional<double> NumberArgument(std::string_view option, const std::string& text,
                                     double lowest, double highest) {
  const std::optional<double> number = ParseNumber(text);
  if (text.empty() || (number >= lowest && number <= highest)) return number;
  throw UsageError(fmt::format("{}: expected a number from {:g} to {:g}, but found '{}'", option,
                               lowest, highest, text));
}

void PrintResult(std::string_view text) { WriteResult("-", text); }

void WriteResults(const std::string& dir, const std::map<std::string, std::string>& by_name) {
  std::error_code error;
  std::filesystem::create_directories(dir, error);
  if (error) throw UsageError(fmt::format("cannot create {}: {}", dir, error.message()));
  for (const auto& [name, text] : by_name) WriteResult(std::filesystem::path(dir) / name, text);
}

void WriteResult(const std::string& path, std::string_view text) {
  OutputFile out(path);
  out.Write(text);
  out.Close();
}

}  // namespace cutoffd
