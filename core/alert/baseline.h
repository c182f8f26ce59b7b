#pragma once

#include <array>
#include <deque>
#include <optional>

#include "core/alert/step.h"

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
  };

  // None in the first hour, and while a new level is not known.
  [[nodiscard]] std::optional<Expectation> Expect(const TickTime& moment, double events) const;
  // The least rate seen within `reach` hours of this hour of the week, or of any day if there is
  // none.
  [[nodiscard]] double Lowest(size_t slot, int reach) const;

  // Call it after judging each step, with whether the alert is then firing.
  void Observe(const TickTime& moment, const Part& counts, bool firing);
  // Keeps the seasons, and takes the level from the next day.
  void Relearn();
  // If the last week has crept this far from the fifth week's baseline, goes back to that baseline
  // and gives the week's counts against it.
  [[nodiscard]] std::optional<Part> UndoCreep(double ratio, double z);

  auto Members() {
    return std::tie(slots_, pinned_, overall_, pending_, excess_, level_, level_hours_, creep_,
                    hours_learned_, firing_);
  }

 private:
  struct Slot {
    Part counts;       // Fading by a quarter each week.
    double steps = 0;  // That had events, fading likewise.
    int samples = 0;
    double doubt = 0;  // More noise, while its samples are few or disagree.
    Part odd;  // From an episode that ended by itself. It counts only while there is no sample.

    auto Members() { return std::tie(counts, steps, samples, doubt, odd); }
  };
  struct Hour {
    Time start;
    size_t slot = 0;
    Part counts;
    double steps = 0;
    bool alerted = false;

    auto Members() { return std::tie(start, slot, counts, steps, alerted); }
  };
  using Slots = std::array<Slot, kHoursPerWeek>;

  [[nodiscard]] Expectation Estimate(const Slots& slots, size_t slot) const;
  [[nodiscard]] double Mean() const { return (overall_.part + 0.5) / (overall_.whole + 1); }
  [[nodiscard]] bool IsYoung() const { return hours_learned_ == 0 && pending_.size() < 2; }
  // The mean events in a step that has any, at this hour of the week or else of the day.
  [[nodiscard]] std::optional<double> UsualVolume(size_t slot) const;
  [[nodiscard]] std::optional<double> OddRate(size_t slot) const;
  void Learn(const Hour& hour);
  void LearnLevel(const TickTime& moment, const Part& counts);

  Slots slots_{};
  std::optional<Slots> pinned_;
  Part overall_;
  std::deque<Hour> pending_;
  Part excess_;                // Squared errors beyond chance, over squared expectations.
  std::optional<Part> level_;  // While relearning: what was seen, over what the old level expected.
  double level_hours_ = 0;
  std::deque<Part> creep_;  // The last learned days, against the pinned baseline.
  size_t hours_learned_ = 0;
  bool firing_ = false;
};

}  // namespace cutoffd
