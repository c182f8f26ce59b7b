#include "core/alert/flag_counts.h"

#include "core/stats/significance.h"

namespace cutoffd {

FlagCounts FlagCounts::Of(const Fraction& counts, double design_effect, double surplus,
                          const Baseline::Expectation& expectation) {
  const Fraction effective = counts.Times(1 / design_effect);
  const double expected = effective.whole * std::min(expectation.rate, 1.0);
  return {.events = effective.whole,
          .flagged = effective.part,
          .expected = expected,
          .noise = expected * expectation.noise,
          .sampling = expected * expectation.sampling,
          .edge = expected * expectation.edge,
          .hourly = expected * expectation.hourly,
          .discounted = counts.Times(1 - 1 / design_effect),
          .excused = expected * surplus,
          .ticks = 1};
}

double FlagCounts::Extra(bool within_an_hour) const {
  if (expected <= 0) return 0;
  const double hours = std::max(ticks / kTicksPerHour, 1.0);
  return (noise + hourly / hours + (within_an_hour ? edge : 0)) / expected +
         sampling / (expected * expected);
}

double FlagCounts::Evidence(bool within_an_hour, double run) const {
  const double z = NegativeBinomialZ(flagged, Due(), Extra(within_an_hour));
  if (flagged <= expected) return std::abs(z);
  return std::max(std::min(z, NegativeBinomialZ(std::max(flagged - run, expected), expected, 0)),
                  0.0);
}

FlagCounts FlagCounts::Times(double factor) const {
  return {factor * events,   factor * flagged, factor * expected, factor * noise,
          factor * sampling, factor * edge,    factor * hourly,   discounted.Times(factor),
          factor * excused,  factor * ticks};
}

FlagCounts& FlagCounts::operator+=(const FlagCounts& other) {
  events += other.events;
  flagged += other.flagged;
  expected += other.expected;
  noise += other.noise;
  sampling += other.sampling;
  edge += other.edge;
  discounted += other.discounted;
  excused += other.excused;
  hourly += other.hourly;
  ticks += other.ticks;
  return *this;
}

void FlagCounts::Fields(FieldVisitor& field) {
  field(1, "events", events);
  field(2, "flagged", flagged);
  field(3, "expected", expected);
  field(4, "noise", noise);
  field(5, "sampling", sampling);
  field(6, "edge", edge);
  field(7, "discounted", discounted);
  field(8, "excused", excused);
  field(9, "hourly", hourly);
  field(10, "ticks", ticks);
}

}  // namespace cutoffd
