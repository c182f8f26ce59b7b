#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "core/stats/sweep.h"
#include "core/stats/tariff.h"

namespace cutoffd {

// Events of one score or bin, and of one fold, that the thresholds treated alike.
struct JudgedStep {
  Step step;           // Those with a known outcome.
  double events = 0;   // All of them, as a limit on flags counts them.
  TierSet judged = 0;  // The tiers that existed when they were taken in.
  TierSet flagged = 0;
  TierSet flagged_today = 0;  // By the thresholds now in force.
  uint8_t fold = 0;

  // Only the sums.
  JudgedStep& operator+=(const JudgedStep& other) {
    step.positive += other.step.positive;
    step.negative += other.step.negative;
    events += other.events;
    return *this;
  }
};

// What a threshold is chosen from.
struct Evidence {
  std::vector<JudgedStep> steps;  // By descending threshold.
  Scale scale = Scale::kProbability;
  uint8_t folds = 1;  // Independent parts, for holding some of it out.
  double days = 1;    // That the events span.
  // The score from which blocking hides outcomes. The data cannot speak for a threshold above it.
  std::optional<double> unseen_from;
  std::string_view distrust;  // If no threshold should be recommended from it, a sentence on why.

  [[nodiscard]] Sweep ToSweep() const;
  // Takes this for the tier's threshold now in force. None is "flag nothing".
  void SetToday(size_t tier, std::optional<double> threshold);
};

// A threshold and what it does.
struct Cut {
  std::optional<double> threshold;  // None: flag nothing.
  double tp = 0;
  double fp = 0;
  double tn = 0;
  double fn = 0;
  double tp_amount = 0;
  double fn_amount = 0;
  double flagged_per_day = 0;  // In the tier's own band, below the tiers above it.
  std::optional<double> cost;  // The total, with the other tiers as deployed.

  [[nodiscard]] std::optional<double> Precision() const { return Ratio(tp, tp + fp); }
  [[nodiscard]] std::optional<double> Recall() const { return Ratio(tp, tp + fn); }
  [[nodiscard]] std::optional<double> AmountRecall() const {
    return Ratio(tp_amount, tp_amount + fn_amount);
  }
  [[nodiscard]] std::optional<double> Fpr() const { return Ratio(fp, fp + tn); }
};

// A bit for each fold.
using FoldSet = unsigned;
inline constexpr FoldSet kAllFolds = ~FoldSet{0};

// The cuts open to one tier, over the events of some folds that it judged.
class TierCuts {
 public:
  // `evidence` and `tariff` must outlive this.
  TierCuts(const Evidence& evidence, const Tariff& tariff, size_t tier, FoldSet folds = kAllFolds);

  [[nodiscard]] const Evidence& GetEvidence() const { return *evidence_; }
  [[nodiscard]] const Tariff& GetTariff() const { return *tariff_; }
  [[nodiscard]] size_t Tier() const { return tier_; }
  [[nodiscard]] Sweep ToSweep() const;

  // As the events were really judged, and as today's thresholds would judge them.
  [[nodiscard]] Cut Deployed() const;
  [[nodiscard]] Cut Today() const;
  // Flags the steps at or above `threshold`.
  [[nodiscard]] Cut At(std::optional<double> threshold) const;

  // Visits "flag nothing", or else the cut at `unseen_from`, and then each lower step with a known
  // outcome. These are running sums; At gives a cut without their rounding.
  void ForEach(const std::function<void(const Cut&)>& visit) const;
  // The cut of least `loss`, the highest among equals. A cut with no loss is not a candidate.
  [[nodiscard]] std::optional<Cut> Least(
      const std::function<std::optional<double>(const Cut&)>& loss) const;

 private:
  [[nodiscard]] bool Covers(const JudgedStep& step) const {
    return (step.judged & bit_) != 0 && (folds_ >> step.fold & 1U) != 0;
  }
  // Adds `sign` times the step's events to the cut, as flagged or not.
  void Count(Cut& cut, const JudgedStep& step, bool flag, double sign) const;
  [[nodiscard]] Cut Tally(const auto& flags) const;

  const Evidence* evidence_;
  const Tariff* tariff_;
  size_t tier_;
  TierSet bit_;
  FoldSet folds_;
  double per_day_ = 0;  // Scales these folds' events to all folds' in a day.
};

}  // namespace cutoffd
