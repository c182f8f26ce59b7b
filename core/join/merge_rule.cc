#include "core/join/merge_rule.h"

#include <algorithm>
#include <tuple>

namespace cutoffd {
namespace {

bool IsLate(const Entry& entry, const Label& label, const LabelRules& rules) {
  return entry.score && label.time > entry.score->time + rules.horizon;
}

auto Strength(const Entry& entry, const LabelRules& rules) {
  return [&](const Label& label) {
    return std::tuple(!IsLate(entry, label, rules), rules.sources->Rank(label.source), label.time,
                      label.positive);
  };
}

}  // namespace

bool Precedes(const Scored& a, const Scored& b) {
  // The verdict and the segment numbers depend on when a score arrived, so they cannot decide.
  return std::tie(a.time, a.bin, a.weight, a.amount, a.fingerprint) <
         std::tie(b.time, b.bin, b.weight, b.amount, b.fingerprint);
}

bool AddLabel(Entry& entry, const Label& label, const LabelRules& rules) {
  if (std::ranges::find(entry.labels, label) != entry.labels.end()) return false;
  entry.labels.push_back(label);
  if (entry.labels.size() > kMaxLabelsPerId) {
    entry.labels.erase(std::ranges::min_element(entry.labels, {}, Strength(entry, rules)));
  }
  return true;
}

void Settle(Entry& entry, const LabelRules& rules) {
  entry.outcome = Outcome::kUnlabeled;
  entry.late_labels = static_cast<uint8_t>(std::ranges::count_if(
      entry.labels, [&](const Label& label) { return IsLate(entry, label, rules); }));
  if (entry.late_labels == entry.labels.size()) return;
  const Label& winner = *std::ranges::max_element(entry.labels, {}, Strength(entry, rules));
  entry.outcome = winner.positive ? Outcome::kPositive : Outcome::kNegative;
}

}  // namespace cutoffd
