#include "core/base/number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/base/comparable.h"

namespace cutoffd {

double ParseNumberOrNan(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? value : NAN;
}

std::optional<double> ParseNumber(std::string_view text) {
  const double value = ParseNumberOrNan(text);
  if (std::isnan(value)) return std::nullopt;
  return value;
}

std::optional<Duration> ParseDuration(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr std::array<Unit, 7> kSeconds = {{{"ms", 1e-3},
                                             {"s", 1},
                                             {"m", 60},
                                             {"h", 3600},
                                             {"d", 86400},
                                             {"w", 604800},
                                             {"y", 31536000}}};
  constexpr double kLongest = 100 * kSeconds.back().second;
  constexpr std::string_view kDigits = "0123456789.";
  // A capital M may as well mean months as minutes.
  if (text.empty() || text.find('M') != std::string_view::npos) return std::nullopt;
  double seconds = 0;
  while (!text.empty()) {
    const size_t unit_start = std::min(text.find_first_not_of(kDigits), text.size());
    const size_t unit_end = std::min(text.find_first_of(kDigits, unit_start), text.size());
    const std::optional<double> count = ParseNumber(text.substr(0, unit_start));
    const std::string name = Comparable(text.substr(unit_start, unit_end - unit_start));
    const auto* unit = std::ranges::find(kSeconds, name, &Unit::first);
    if (!count || unit == kSeconds.end()) return std::nullopt;
    seconds += *count * unit->second;
    text.remove_prefix(unit_end);
  }
  if (seconds > kLongest) return std::nullopt;
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace cutoffd
