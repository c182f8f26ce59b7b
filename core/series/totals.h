#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/model/change.h"
#include "core/model/spec.h"
#include "core/series/counts.h"
#include "core/state/fields.h"

namespace cutoffd {

// What a monitor has taken in since it began.
class Totals {
 public:
  void Configure(std::span<const PointSpec> points);

  void Add(const Change& change);
  void AddRejections(std::string_view topic, Rejection reason, int64_t count);

  [[nodiscard]] Counts GetCounts() const;
  // By SourceId, as far as the last source that has any.
  [[nodiscard]] std::span<const int64_t> LabelsBySource() const { return labels_by_source_; }
  // With each id as it was first taken in, so that this never falls.
  [[nodiscard]] int64_t Flagged(size_t tier) const { return *flagged_by_tier_[tier]; }

  void Fields(FieldVisitor& field);

 private:
  Counts counts_;  // But for `labels`.
  std::vector<int64_t> labels_by_source_;
  std::map<std::string, int64_t> flagged_by_point_;
  std::vector<int64_t*> flagged_by_tier_;  // Into the map.
};

}  // namespace cutoffd
