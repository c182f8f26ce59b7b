#pragma once

#include "core/model/entry.h"

// Which score and which labels of an id count. Merging is commutative and idempotent, so
// duplicates, early labels and reversals are not special cases.
namespace cutoffd {

struct LabelRules {
  const Sources* sources;
  Duration horizon;
};

// Whether `a` is the score that counts: the earliest, then by a fixed order of content.
[[nodiscard]] bool Precedes(const Scored& a, const Scored& b);

// False if the entry already held the label. A full entry gives up the label least able to win.
bool AddLabel(Entry& entry, const Label& label, const LabelRules& rules);

// Derives `outcome` and `late_labels`. Among the labels within the horizon, the highest source
// wins, then the newest, then the positive one.
void Settle(Entry& entry, const LabelRules& rules);

}  // namespace cutoffd
