#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <optional>
#include <string_view>

#include "core/model/scored.h"
#include "core/model/sources.h"

// The merge rule. Merging is commutative and idempotent, so duplicates, early labels and reversals
// are not special cases.
namespace cutoffd {

inline constexpr size_t kMaxLabelsPerId = 32;

struct Label {
  SourceId source = 0;
  Time time;
  bool positive = false;

  bool operator==(const Label&) const = default;
};

// All that is known of one id.
struct Entry {
  std::optional<Scored> score;
  absl::InlinedVector<Label, 2> labels;
  // As last counted. They follow from the rest, but by a horizon and ranks that may since have
  // changed, and what is taken out of a sum must be what was put in.
  Outcome outcome = Outcome::kUnlabeled;
  uint8_t late_labels = 0;
};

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

// The entry's outcomes over time; none without a score. The horizon plays no part, so that these
// stay as they were counted.
[[nodiscard]] OutcomeChanges OutcomeChangesOf(const Entry& entry, const Sources& sources);

// Enough for any entry.
using EntryRoom = std::array<char, 1024>;

// The result is in `room`.
[[nodiscard]] std::string_view Pack(const Entry& entry, EntryRoom& room);
// No bytes give an empty entry.
[[nodiscard]] Entry Unpack(std::string_view bytes);

}  // namespace cutoffd
