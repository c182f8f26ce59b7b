#include "core/model/entry.h"

#include <algorithm>
#include <tuple>

namespace cutoffd {

OutcomeChanges OutcomeChangesOf(const Entry& entry, const Sources& sources) {
  OutcomeChanges changes;
  if (!entry.score || entry.labels.empty()) return changes;
  auto labels = entry.labels;
  std::ranges::sort(labels, {}, [&](const Label& label) {
    return std::tuple(label.time, sources.Rank(label.source), label.positive);
  });
  uint32_t rank = 0;
  Outcome outcome = Outcome::kUnlabeled;
  for (const Label& label : labels) {
    if (sources.Rank(label.source) < rank) continue;
    rank = sources.Rank(label.source);
    const Outcome next = label.positive ? Outcome::kPositive : Outcome::kNegative;
    if (next != outcome)
      changes.push_back({label.source, label.time - entry.score->time, outcome, next});
    outcome = next;
  }
  return changes;
}

}  // namespace cutoffd
