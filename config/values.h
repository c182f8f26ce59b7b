#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/field_path.h"
#include "config/node.h"
#include "core/comparable.h"
#include "core/time.h"

namespace cutoffd {

// A finite decimal number, and nothing else.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);

// As in "90s", "1h30m" or "60d". The units are ms, s, m, h, d, w and y (365 days).
[[nodiscard]] std::optional<Duration> ParseDuration(std::string_view text);

}  // namespace cutoffd

// Each of these fails, saying what would be accepted, unless the node holds such a value.
namespace cutoffd::config {

// A map's key, to be read as a value is.
[[nodiscard]] Node KeyAsValue(const Node& node);

// One line of UTF-8, not empty.
[[nodiscard]] std::string Text(const Node& node);
// The same of a map's key.
[[nodiscard]] std::string KeyText(const Node& node);
[[nodiscard]] double Number(const Node& node);
[[nodiscard]] double NumberWithin(const Node& node, double lowest, double highest);
[[nodiscard]] size_t WholeNumber(const Node& node, size_t lowest, size_t highest);
[[nodiscard]] Duration PositiveDuration(const Node& node);
[[nodiscard]] FieldPath Field(const Node& node);
// A map's key as a field.
[[nodiscard]] FieldPath KeyField(const Node& node);
// One value or a list, each made Comparable.
[[nodiscard]] std::vector<std::string> Values(const Node& node);
// The place of the node's text among `choices`. Letter case is ignored.
size_t Choice(const Node& node, std::initializer_list<std::string_view> choices);

}  // namespace cutoffd::config
