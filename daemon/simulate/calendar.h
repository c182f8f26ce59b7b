#pragma once

#include <absl/time/time.h>

#include "daemon/simulate/traffic_model.h"

namespace cutoffd {

// Offices are open from Monday to Friday, 9 to 17.
inline constexpr double kOpenShareOfWeek = 5.0 * 8 / (7 * 24);

// The simulated days and hours, in the model's time zone. What is random about a day depends only
// on the seed and the date, so runs that meet in mid-day agree on it.
class Calendar {
 public:
  // The factors have a mean of 1.
  struct Day {
    double volume = 1;
    double fraud = 1;
    double separation = 1;
    Time batch_start;  // Of the run that scores this day's payments, in the night after it.
  };

  explicit Calendar(const TrafficModel& model);

  [[nodiscard]] bool IsOpen(Time time) const;
  // When work that comes in at `from` is done, if it goes on only while offices are open.
  [[nodiscard]] Time AfterWorking(Time from, Duration work) const;
  [[nodiscard]] bool IsPayDay(Time time) const;
  // The first that is not before `from`.
  [[nodiscard]] Time NextBilling(Time from) const;

  [[nodiscard]] Day DayOf(Time time);
  [[nodiscard]] double LargestVolume() const;
  // When a payment made at this time is scored: at once, or in the nightly batch.
  [[nodiscard]] Time ScoredAt(Time time);

 private:
  [[nodiscard]] absl::CivilHour HourOf(Time time) const;
  [[nodiscard]] Time At(absl::CivilDay date, int hour) const;
  [[nodiscard]] Day Draw(absl::CivilDay date) const;

  uint64_t seed_;
  Habits habits_;
  absl::TimeZone zone_;
  Span drawn_span_;  // Of the day last asked for.
  Day drawn_;
};

}  // namespace cutoffd
