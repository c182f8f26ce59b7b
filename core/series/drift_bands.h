#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/model/bins.h"
#include "core/state/fields.h"

namespace cutoffd {

// The bands of scores in which drift is measured. The first scores fix them, near their deciles.
class DriftBands {
 public:
  static constexpr size_t kCount = 12;

  // None until the bands are fixed.
  [[nodiscard]] std::optional<size_t> Of(Bin bin) const {
    if (edges_.empty()) return std::nullopt;
    return std::ranges::count_if(edges_, [&](Bin edge) { return edge < bin; });
  }
  // For a score that has no band.
  void Sample(Bin bin);

  void Fields(FieldVisitor& field) {
    field(1, "sampled_bins", sample_);
    field(2, "highest_bins", edges_);
  }

 private:
  std::vector<Bin> sample_;
  std::vector<Bin> edges_;
};

}  // namespace cutoffd
