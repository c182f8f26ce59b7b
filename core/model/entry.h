#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <string>

#include "core/model/scored.h"
#include "core/model/sources.h"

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
  // Room for what only some monitors keep of an id, as tagged fields. It costs nothing while empty.
  std::string extension;
};

// A label that changed an event's outcome, as one who followed its labels would have seen it.
struct OutcomeChange {
  SourceId source = 0;
  Duration delay{};
  Outcome from = Outcome::kUnlabeled;
  Outcome to = Outcome::kUnlabeled;
};
using OutcomeChanges = absl::InlinedVector<OutcomeChange, 2>;

// The entry's outcomes over time; none without a score. The horizon plays no part, so that these
// stay as they were counted.
[[nodiscard]] OutcomeChanges OutcomeChangesOf(const Entry& entry, const Sources& sources);

}  // namespace cutoffd
