#pragma once

#include <vector>

#include "core/base/time.h"
#include "core/series/working_week.h"
#include "core/state/fields.h"

namespace cutoffd {

// How far one source's labels reach. That is behind the clock where they are loaded on a schedule,
// and what has not been loaded yet must not be taken for silence.
class LabelTimes {
 public:
  void Note(Time time);

  struct Rhythm {
    Time as_of;
    Duration period{};     // Between loads, if the labels are dated at those. Otherwise 0.
    bool unclear = false;  // It has had labels, but too seldom to tell.
    WorkingWeek week;      // Loads explain their own gaps, so with a period it never closes.
  };
  // It is never further behind the clock than `patience`, or than its period explains.
  [[nodiscard]] Rhythm RhythmAt(Time clock, Duration patience) const;

  void Fields(FieldVisitor& field) {
    field(1, "newest", newest_);
    field(2, "hours", hours_);
  }

 private:
  Time newest_;
  std::vector<Time> hours_;  // The latest that had a label, newest first.
};

}  // namespace cutoffd
