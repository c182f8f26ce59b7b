#pragma once

#include "core/alert/baseline.h"

namespace cutoffd {

// Flags against their expectation, summed over ticks. Each tick's counts are divided by its design
// effect, so these are as many independent events as would say as much.
struct FlagCounts {
  double events = 0;
  double flagged = 0;
  double expected = 0;
  // Each the sum of the expected count times that variance of Baseline::Expectation.
  double noise = 0;
  double sampling = 0;
  double edge = 0;
  double hourly = 0;
  Fraction discounted;  // What the division took from the flags and the events.
  double excused = 0;   // Of the expected flags, those of a surplus, which may all be safe.
  double ticks = 0;     // That had events.

  // `counts` are the flagged of a tick's events.
  [[nodiscard]] static FlagCounts Of(const Fraction& counts, double design_effect, double surplus,
                                     const Baseline::Expectation& expectation);

  // The expected flags, less as many of the excused as are missing.
  [[nodiscard]] double Due() const { return std::clamp(flagged, expected - excused, expected); }
  // How far the flags are from those due, as a z-score without its sign. A rise must also be beyond
  // chance once as many are left out as one run may have had.
  [[nodiscard]] double Evidence(bool within_an_hour, double run) const;
  // The variance beyond chance, over the expected count squared.
  [[nodiscard]] double Extra(bool within_an_hour) const;
  // As they really were.
  [[nodiscard]] double AllEvents() const { return events + discounted.whole; }
  [[nodiscard]] double Share() const { return (flagged + discounted.part) / AllEvents(); }

  [[nodiscard]] FlagCounts Times(double factor) const;
  FlagCounts& operator+=(const FlagCounts& other);
  void Fields(FieldVisitor& field);
};

// The flagged of the segment's events.
[[nodiscard]] inline Fraction FlaggedOf(const SegmentCounts& counts, size_t tier) {
  return {static_cast<double>(counts.flagged.at(tier)), static_cast<double>(counts.events)};
}

}  // namespace cutoffd
