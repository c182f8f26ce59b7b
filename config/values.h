#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "config/field_path.h"
#include "config/node.h"
#include "config/section.h"
#include "core/base/time.h"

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
// A key whose value is Text.
[[nodiscard]] Setting TextSetting(std::string_view key, std::string& value,
                                  std::string_view needed_for = {});

// The place of the node's text among `choices`. Task case is ignored.
size_t Choice(const Node& node, std::initializer_list<std::string_view> choices);

}  // namespace cutoffd::config
