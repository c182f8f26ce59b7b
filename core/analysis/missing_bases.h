#pragma once

#include <vector>

#include "core/model/basis.h"
#include "core/series/history.h"

namespace cutoffd {

// Apart from `estimated`, which a Forecaster tells.
[[nodiscard]] std::vector<MissingBasis> MissingBases(const MonitorSpec& spec,
                                                     const History& history);

}  // namespace cutoffd
