#pragma once

#include <array>
#include <deque>
#include <optional>

#include "core/alert/rolling_sum.h"

namespace cutoffd {

// What a rate should be at each hour of the week.
//
// An hour is learned most of a day late, and only if no alert has fired since it began. So a shift
// is never absorbed, until Relearn accepts it.
class Baseline {
 public:
  struct Expectation {
    double rate = 0;
    double noise = 0;     // The variance of its logarithm that no volume averages out.
    double sampling = 0;  // The variance of the counts it was learned from, beside a count's own.
    double edge = 0;      // More noise, for parts of an hour in which the rate is steep.
    double hourly = 0;    // More noise, which is new with each hour.
  };

  // None in the first hour, and while a new level is not known.
  [[nodiscard]] std::optional<Expectation> Expect(const TickTime& time, double events) const;

  // Call it after judging each tick, with whether the alert is then firing.
  void Observe(const TickTime& time, const Fraction& counts, bool firing);
  // Keeps the seasons, and takes the level from the next day.
  void Relearn();
  // If the last week has crept this far from the fifth week's baseline, goes back to that baseline
  // and gives the week's counts against it.
  [[nodiscard]] std::optional<Fraction> UndoCreep(double ratio, double z);

  void Fields(FieldVisitor& field);

 private:
  struct Slot {
    Fraction counts;   // Fading by a quarter each week.
    double ticks = 0;  // That had events, fading likewise.
    int samples = 0;
    double disagreement = 0;  // More noise, while its samples are few or disagree.
    Fraction provisional;  // From an episode that ended by itself. It counts only while there is no
                           // sample.

    void Fields(FieldVisitor& field) {
      field(1, "counts", counts);
      field(2, "ticks", ticks);
      field(3, "samples", samples);
      field(4, "disagreement", disagreement);
      field(5, "provisional", provisional);
    }
  };
  struct Hour {
    Time start;
    size_t slot = 0;
    Fraction counts;
    double ticks = 0;
    bool alerted = false;

    void Fields(FieldVisitor& field) {
      field(1, "start", start);
      field(2, "hour_of_week", slot);
      field(3, "counts", counts);
      field(4, "ticks", ticks);
      field(5, "alerted", alerted);
    }
  };
  using Slots = std::array<Slot, kHoursPerWeek>;

  [[nodiscard]] Expectation Estimate(const Slots& slots, size_t slot) const;
  [[nodiscard]] double Mean() const { return (overall_.part + 0.5) / (overall_.whole + 1); }
  [[nodiscard]] bool IsYoung() const { return hours_learned_ == 0 && pending_.size() < 2; }
  // The mean events in a tick that has any, at this hour of the week or else of the day.
  [[nodiscard]] std::optional<double> UsualVolume(size_t slot) const;
  [[nodiscard]] std::optional<double> ProvisionalRate(size_t slot) const;
  void Learn(const Hour& hour);
  void LearnLevel(const TickTime& time, const Fraction& counts);

  Slots slots_{};
  std::optional<Slots> pinned_;
  Fraction overall_;
  std::deque<Hour> pending_;
  Fraction overdispersion_;  // Squared errors beyond chance, over squared expectations.
  std::optional<Fraction>
      level_;  // While relearning: what was seen, over what the old level expected.
  double level_hours_ = 0;
  std::deque<Fraction> creep_;  // The last learned days, against the pinned baseline.
  size_t hours_learned_ = 0;
  bool firing_ = false;
};

}  // namespace cutoffd
