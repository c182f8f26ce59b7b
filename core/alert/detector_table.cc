#include "core/alert/detector_table.h"

#include <algorithm>

namespace cutoffd {

std::span<const DetectorType> DetectorTypes() {
#define CUTOFFD_CALL_ROW(function) function(),
  static const std::vector<DetectorType> types{CUTOFFD_DETECTORS(CUTOFFD_CALL_ROW)};
#undef CUTOFFD_CALL_ROW
  return types;
}

const DetectorType* FindDetectorType(std::string_view name) {
  const std::span<const DetectorType> types = DetectorTypes();
  const auto found = std::ranges::find(types, name, &DetectorType::name);
  return found == types.end() ? nullptr : &*found;
}

}  // namespace cutoffd
