#pragma once

#include "core/state/records.h"

namespace cutoffd {

// The format that this version writes. docs/state-format.md describes it.
inline constexpr int kStateFormat = 2;

// What turns one monitor's records of an earlier format into those of today's. Ledgers are never
// migrated, since an entry of any format is also one of every later format.
[[nodiscard]] StateChanges Migrate(int format, const StateRecords& stored);

}  // namespace cutoffd
