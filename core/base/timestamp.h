#pragma once

#include <absl/time/time.h>

#include <optional>
#include <string_view>

#include "core/base/time.h"

namespace cutoffd {

// Reads a Unix time, whose unit follows from its size, or an ISO 8601 date with an optional time of
// day and offset. `zone` applies where there is no offset. Times before 1970 are refused.
[[nodiscard]] std::optional<Time> ParseTimestamp(std::string_view text, absl::TimeZone zone);

// The same rules, for times that are not text.
[[nodiscard]] std::optional<Time> FromUnixTime(int64_t count);
[[nodiscard]] std::optional<Time> FromUnixTime(double count);
// `since_epoch` is counted on the zone's clocks.
[[nodiscard]] std::optional<Time> FromLocalTime(Duration since_epoch, absl::TimeZone zone);

// `name` must be one that the config accepted.
[[nodiscard]] absl::TimeZone ZoneNamed(const std::string& name);

}  // namespace cutoffd
