#pragma once

#include <span>
#include <vector>

#include "core/forecast/forecaster.h"

// A span cut into periods of whole days, so that a threshold chosen on some can be tried on later
// ones.
//
// Such a trial must rest on labels that have come, since expected ones would only repeat what the
// earlier days taught. So on the `estimated` basis a young period is not completed but thinned: all
// its classes are cut down to the share that the slowest has had reported. That leaves its odds at
// each score unbiased, and weighs it by how much is known of it.
namespace cutoffd {

// A copy, which any thread can read.
struct Period {
  Excerpt excerpt;
  // The share that has come of its labels.
  ByClass<ByGroup<double>> reported{{{1, 1}, {1, 1}}};
};

[[nodiscard]] Period TakePeriod(const Forecaster& forecaster, SegmentId segment, Span span,
                                Basis basis);

[[nodiscard]] Evidence Thinned(const Period& period, const MonitorSpec& spec);

// Gives all `periods` the same few hundred steps, so that they are quick to add up and to price.
// `whole` is evidence of like events, which says where steps are needed and which scores are seen.
void ShareSteps(std::span<Evidence> periods, const Evidence& whole);

}  // namespace cutoffd
