#pragma once

#include <cstdint>

#include "core/model/entry.h"

namespace cutoffd {

// What one event did to one id: all that the join tells the series. They take out what `before`
// contributed and put in what `after` does. Their sums are integers, so changes to different ids
// may come in any order, and from any number of shards.
struct Change {
  enum class Cause : uint8_t {
    kScore,          // The id's first, or one that takes the place of another.
    kRepeatedScore,  // One that does not count. The entry is as it was, and is left out.
    kLabel,          // One that the id did not have.
  };

  Cause cause = Cause::kScore;
  Time time;               // Of the event.
  SourceId source = 0;     // Of a label.
  bool has_amount = true;  // Of a score: false if its amount field held nothing usable.
  Entry before;
  Entry after;

  [[nodiscard]] bool IsFirstScore() const { return cause == Cause::kScore && !before.score; }
  // False for a label that took the place of another in a full entry.
  [[nodiscard]] bool AddsLabel() const { return after.labels.size() > before.labels.size(); }
};

}  // namespace cutoffd
