#include "core/alert/phrases.h"

#include <fmt/core.h>

namespace cutoffd {

std::string SharePhrase(double share) { return fmt::format("{:.3g}%", 100 * share); }

std::string DurationPhrase(Duration duration) {
  const double minutes = Seconds(duration) / 60;
  if (minutes < 120) return fmt::format("{:.0f} minutes", minutes);
  if (minutes < 72 * 60) return fmt::format("{:.0f} hours", minutes / 60);
  return fmt::format("{:.0f} days", minutes / 60 / 24);
}

}  // namespace cutoffd
