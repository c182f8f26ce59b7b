#pragma once

#include "core/state/records.h"

namespace cutoffd {

// One monitor's records of format 1, as those of format 2.
[[nodiscard]] StateRecords FromFormat1(const StateRecords& old);

}  // namespace cutoffd
