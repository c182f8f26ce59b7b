#pragma once

#include "daemon/simulate/calendar.h"
#include "daemon/simulate/payment.h"
#include "daemon/simulate/random_stream.h"

namespace cutoffd {

// When the payments of one origin begin: a purchase, a merchant's billing run, or a burst.
class Arrivals {
 public:
  // The model must outlive it, and have this origin turned on. It draws the first arrival.
  Arrivals(const TrafficModel& model, Payment::Origin origin, RandomStream& random);

  [[nodiscard]] Time Next() const { return next_; }
  void Advance(RandomStream& random);

 private:
  void AdvanceToPurchase(RandomStream& random);
  // The rate at `next_` over the mean rate, by the hour alone, and the most that it can be.
  [[nodiscard]] double Rhythm() const;
  [[nodiscard]] double PeakOfRhythm() const;

  const TrafficModel* model_;
  Payment::Origin origin_;
  Calendar calendar_;
  Time next_;
  double seconds_ = 0;  // From the start to the next purchase, unrounded.
};

}  // namespace cutoffd
