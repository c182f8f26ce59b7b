#pragma once

#include <array>
#include <string_view>

#include "core/model/entry.h"

// Entries as the ledger keeps them. There may be billions, so they are packed by hand, to about 18
// bytes. docs/state-format.md has the layout.
namespace cutoffd {

inline constexpr size_t kMaxExtensionBytes = 1000;

// Enough for any entry.
using EntryRoom = std::array<char, 2048>;

// The result is in `room`.
[[nodiscard]] std::string_view Pack(const Entry& entry, EntryRoom& room);
[[nodiscard]] Entry Unpack(std::string_view bytes);

}  // namespace cutoffd
