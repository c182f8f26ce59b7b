#pragma once

#include "core/alert/episodes.h"
#include "core/alert/quality_view.h"

// The quality detectors that keep no state of their own, each in the file of its name.
namespace cutoffd {

// Fires when another threshold within the limits would clearly cost less than today's.
[[nodiscard]] Finding ThresholdDrift(const LabeledWindow& labeled, const MonitorSpec& spec,
                                     size_t tier);

// Fires when ROC AUC is clearly below 0.5.
[[nodiscard]] Finding ScoresInverted(const LabeledWindow& labeled, double max_roc_auc);

// Fires when no threshold would meet the point's limits, even with luck.
[[nodiscard]] Finding TargetUnreachable(const LabeledWindow& labeled, const MonitorSpec& spec,
                                        size_t tier);

}  // namespace cutoffd
