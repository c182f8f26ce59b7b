#include "daemon/evaluate/labeled_rows.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <random>
#include <tuple>

namespace cutoffd {
namespace {

constexpr size_t kRowsBeforePooling = 1'000'000;
// A pool is this small a share of the rows, and so narrow that the Brier score moves by under 1e-9.
constexpr double kPoolsPerFile = 20'000;
constexpr double kWidestPool = 5e-5;

// Deals rows, by descending score, into steps and folds.
class FoldSplitter {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the same rows must get the same folds.
  FoldSplitter(Evidence& evidence, double threshold)
      : evidence_(&evidence), threshold_(threshold) {}

  void Add(const LabeledRow& row) {
    if (row.score != score_) Flush();
    score_ = row.score;
    Step& step = folds_.at(random_() % kFileFolds);
    (row.positive ? step.positive : step.negative) +=
        {row.weight, row.weight * row.weight, row.weight * row.amount};
  }

  void AddPool(std::span<const double> scores) {
    Flush();
    double excess = 0;
    for (const double score : scores) excess += score - scores.back();
    const auto count = static_cast<double>(scores.size());
    Push({scores.back(), scores.back() + excess / count, {}, {count, count}},
         random_() % kFileFolds);
  }

  void Flush() {
    for (size_t fold = 0; fold < kFileFolds; ++fold) {
      if (folds_.at(fold).Weight() > 0)
        Push({score_, score_, folds_.at(fold).positive, folds_.at(fold).negative}, fold);
    }
    folds_ = {};
  }

 private:
  void Push(const Step& step, size_t fold) {
    const TierSet flagged = step.threshold >= threshold_ ? 1 : 0;
    evidence_->steps.push_back(
        {step, step.Weight(), 1, flagged, flagged, static_cast<uint8_t>(fold)});
  }

  Evidence* evidence_;
  double threshold_;
  double score_ = 0;
  std::array<Step, kFileFolds> folds_{};
  std::mt19937_64 random_;
};

}  // namespace

void LabeledRows::Add(const LabeledRow& row) {
  // No cost of a file depends on a negative's amount.
  !row.positive&& row.weight == 1 ? plain_negatives_.push_back(row.score) : others_.push_back(row);
  weight_ += row.weight;
  lowest_ = std::min(lowest_, row.score);
  highest_ = std::max(highest_, row.score);
  has_positive_ |= row.positive;
}

void LabeledRows::Sort() {
  boost::sort::pdqsort_branchless(plain_negatives_.begin(), plain_negatives_.end(), std::greater());
  boost::sort::pdqsort_branchless(
      others_.begin(), others_.end(), [](const LabeledRow& a, const LabeledRow& b) {
        if (a.score != b.score) [[likely]]
          return a.score > b.score;
        return std::tie(a.positive, a.weight, a.amount) < std::tie(b.positive, b.weight, b.amount);
      });
}

Evidence LabeledRows::ToEvidence(Scale scale, double threshold, bool pool,
                                 std::vector<double> cuts) const {
  pool = pool && Size() > kRowsBeforePooling;
  Evidence evidence{.scale = scale, .folds = kFileFolds};
  evidence.steps.reserve(pool ? std::min(Size(), 2 * others_.size() + 100'000) : Size());
  cuts.push_back(threshold);
  cuts.push_back(-HUGE_VAL);
  std::ranges::sort(cuts, std::greater());
  const double widest =
      scale == Scale::kRaw ? kWidestPool * highest_ - kWidestPool * lowest_ : kWidestPool;
  const auto most = static_cast<size_t>(static_cast<double>(Size()) / kPoolsPerFile);

  FoldSplitter splitter(evidence, threshold);
  std::span<const double> rest = plain_negatives_;
  auto cut = cuts.begin();
  const auto deal_above = [&](double floor) {
    while (pool && !rest.empty() && rest[0] > floor) {
      while (*cut > rest[0]) ++cut;
      const double lowest = std::max(*cut, rest[0] - widest);
      size_t count = 1;
      // Equal scores are never parted.
      while (count < rest.size() && rest[count] > floor && rest[count] >= lowest &&
             (count < most || rest[count] == rest[count - 1]))
        ++count;
      if (rest[count - 1] == rest[0] && count > most) {
        for (const double score : rest.first(count)) splitter.Add({.score = score});
      } else {
        splitter.AddPool(rest.first(count));
      }
      rest = rest.subspan(count);
    }
    for (; !rest.empty() && rest[0] >= floor; rest = rest.subspan(1))
      splitter.Add({.score = rest[0]});
  };
  for (const LabeledRow& row : others_) {
    deal_above(row.score);
    splitter.Add(row);
  }
  deal_above(-HUGE_VAL);
  splitter.Flush();
  return evidence;
}

}  // namespace cutoffd
