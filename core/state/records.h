#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

// Everything but the ledger is stored as named records. Their owners list what has changed since
// they were last asked, and the store applies one such list atomically.
namespace cutoffd {

struct StateChange {
  enum class Kind : uint8_t { kPut, kAppend, kErase };

  Kind kind;
  std::string bytes;
};

using StateChanges = std::map<std::string, StateChange>;
using StateRecords = std::map<std::string, std::string, std::less<>>;

}  // namespace cutoffd
