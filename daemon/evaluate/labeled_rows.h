#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "core/stats/cuts.h"

namespace cutoffd {

inline constexpr uint8_t kFileFolds = 5;

struct LabeledRow {
  double score = 0;
  double weight = 1;
  double amount = 0;
  bool positive = false;
};

// The rows of one file, in little memory.
class LabeledRows {
 public:
  void Add(const LabeledRow& row);
  // The rest needs this first. It makes the order in the file count for nothing.
  void Sort();

  [[nodiscard]] size_t Size() const { return plain_negatives_.size() + others_.size(); }
  [[nodiscard]] double Weight() const { return weight_; }
  [[nodiscard]] bool HasPositive() const { return has_positive_; }
  [[nodiscard]] double Lowest() const { return lowest_; }
  [[nodiscard]] double Highest() const { return highest_; }

  // Flags from `threshold`. With `pool`, and over a million rows, negatives of nearly one score
  // that have no positive among them make one step, unless one of `cuts` parts them. That changes
  // neither a ranking figure nor which cut is cheapest.
  [[nodiscard]] Evidence ToEvidence(Scale scale, double threshold, bool pool,
                                    std::vector<double> cuts) const;

 private:
  std::vector<double> plain_negatives_;  // The scores of those with a weight of 1: most rows.
  std::vector<LabeledRow> others_;
  double weight_ = 0;
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
  bool has_positive_ = false;
};

}  // namespace cutoffd
