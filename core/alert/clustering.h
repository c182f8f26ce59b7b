#pragma once

#include "core/alert/rolling_sum.h"
#include "core/series/tick_dispersion.h"

namespace cutoffd {

// The dispersion of a share, from each period that had events to the next.
class ShareDispersion {
 public:
  void Observe(const Fraction& counts);
  void EndDay();

  // That of a period of the usual size.
  [[nodiscard]] double Usual() const { return dispersion_.UsualWithoutIncident(); }
  [[nodiscard]] double UsualSize() const { return periods_ > 0 ? counts_.whole / periods_ : 1; }
  [[nodiscard]] double UsualPart() const { return periods_ > 0 ? counts_.part / periods_ : 0; }

  void Fields(FieldVisitor& field) {
    field(1, "dispersion", dispersion_);
    field(2, "last", last_);
    field(3, "counts", counts_);
    field(4, "periods", periods_);
  }

 private:
  TickDispersion dispersion_;
  Fraction last_;
  // These two fade daily.
  Fraction counts_;
  double periods_ = 0;
};

// How far events share their fate, as the lines of a basket are all flagged or none, and as a
// stolen card's payments are. A variance alone would not do, since the sizes of such clusters have
// heavy tails. So this bounds what one cluster can prove.
class Clustering {
 public:
  // `counts` are those of the tick's events that met that fate.
  void Observe(const TickTime& time, const Fraction& counts);

  // For clusters within a tick, Kish's design effect: how many of its events are worth one
  // independent event. A tick that is larger than usual is taken to hold a larger cluster, as in a
  // beta-binomial model. A part of the traffic may borrow from the whole, which has seen more.
  [[nodiscard]] double DesignEffect(double events, const Clustering* whole = nullptr) const;
  // For clusters that outlast a tick: as many events as the largest may have, after that division.
  // Frauds are few among the flags, so their clusters show far better in the labels, if there are
  // any. `fraud_clustering` is the design effect of those.
  [[nodiscard]] double LongestRun(double fraud_clustering = 1) const;

  void Fields(FieldVisitor& field) {
    field(1, "ticks", ticks_);
    field(2, "hours", hours_);
    field(3, "this_hour", hour_);
  }

 private:
  ShareDispersion ticks_;
  ShareDispersion hours_;  // What the ticks' design effects leave.
  Fraction hour_;
};

}  // namespace cutoffd
