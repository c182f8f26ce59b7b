#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "config/node.h"

namespace cutoffd::config {

// The one declaration of a key: its name, and what reading its value does.
struct Setting {
  std::string_view key;
  std::function<void(const Node&)> read;
  std::string_view needed_for;  // If not empty, the key is required, and this says what to give.
};

// Reads a map by these settings, in their order. An unknown key fails before anything is read.
// `name` tells the section from others in Document::keys.
void ReadSection(const Node& node, std::string_view name, const std::vector<Setting>& settings);

// The entries of a map whose keys the user chooses.
[[nodiscard]] std::span<const Node> Entries(const Node& node);

// The items of a list, which must not be empty. A single value stands for a list of one.
[[nodiscard]] std::span<const Node> Items(const Node& node);

}  // namespace cutoffd::config
