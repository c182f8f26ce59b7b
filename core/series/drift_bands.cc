#include "core/series/drift_bands.h"

#include <array>

namespace cutoffd {
namespace {

// Ten of them lie in the top band.
constexpr size_t kSampleSize = 1000;
// Deciles, as is usual for the PSI, and two more at the top, where thresholds lie.
constexpr std::array<double, DriftBands::kCount - 1> kQuantiles = {0.1, 0.2, 0.3, 0.4,  0.5, 0.6,
                                                                   0.7, 0.8, 0.9, 0.95, 0.99};

}  // namespace

void DriftBands::Sample(Bin bin) {
  sample_.push_back(bin);
  if (sample_.size() < kSampleSize) return;
  std::ranges::sort(sample_);
  for (const double share : kQuantiles)
    edges_.push_back(sample_[static_cast<size_t>(share * kSampleSize)]);
  sample_ = {};
}

}  // namespace cutoffd
