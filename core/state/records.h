#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

// Everything but the ledger is stored as named records. Their owners list what has changed since
// they were last asked, and the store applies one such list atomically.
namespace cutoffd {

// Between the parts of a record's name. No name from a config or an event holds it.
inline constexpr char kNameSeparator = '\0';

struct StateChange {
  enum class Kind : uint8_t { kPut, kAppend, kErase };

  Kind kind;
  std::string bytes;
};

using StateChanges = std::map<std::string, StateChange>;
using StateRecords = std::map<std::string, std::string, std::less<>>;

// Visits each record whose name begins with `prefix`, with the rest of its name and its bytes.
void ForEachRecord(const StateRecords& stored, const std::string& prefix, const auto& visit) {
  for (auto it = stored.lower_bound(prefix); it != stored.end() && it->first.starts_with(prefix);
       ++it) {
    visit(std::string_view(it->first).substr(prefix.size()), it->second);
  }
}

}  // namespace cutoffd
