#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/analysis/plot.h"

namespace cutoffd {

// The ROC, precision-recall and cost plots of the first point, by file name. One that is undefined
// says why.
[[nodiscard]] std::map<std::string, std::string> SvgPlots(std::string_view subject,
                                                          const Evaluation& figures,
                                                          const Plot& plot);

}  // namespace cutoffd
