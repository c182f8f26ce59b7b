#pragma once

#include <span>
#include <string_view>

#include "core/alert/detector.h"

// The table of detectors, in the order in which reports list them. Each row names a function, in
// the file of that name, which gives the detector's type.
#define CUTOFFD_DETECTORS(ROW) \
  ROW(FlaggedRateShiftType)    \
  ROW(ScoresStalledType)       \
  ROW(RecordsRejectedType)     \
  ROW(ScoreDriftType)          \
  ROW(ThresholdDriftType)      \
  ROW(ThresholdStaleType)      \
  ROW(QualityDropType)         \
  ROW(ScoresInvertedType)      \
  ROW(TargetUnreachableType)   \
  ROW(LabelsStalledType)       \
  ROW(LabelsUnmatchedType)     \
  ROW(OutcomeDriftType)

namespace cutoffd {

#define CUTOFFD_DECLARE_ROW(function) [[nodiscard]] DetectorType function();
CUTOFFD_DETECTORS(CUTOFFD_DECLARE_ROW)
#undef CUTOFFD_DECLARE_ROW

[[nodiscard]] std::span<const DetectorType> DetectorTypes();
// Null if no alert has this name.
[[nodiscard]] const DetectorType* FindDetectorType(std::string_view name);

}  // namespace cutoffd
