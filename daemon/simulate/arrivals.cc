#include "daemon/simulate/arrivals.h"

#include <cmath>
#include <numbers>

namespace cutoffd {
namespace {

// Traffic peaks at 15:00 UTC, this share above its mean.
constexpr double kDailySwing = 0.5;
constexpr double kPeakOfDay = 15.0 / 24;

}  // namespace

Arrivals::Arrivals(const TrafficModel& model, Payment::Origin origin, RandomStream& random)
    : model_(&model), origin_(origin), calendar_(model), next_(model.start) {
  if (origin == Payment::Origin::kBilling) {
    next_ = calendar_.NextBilling(model.start);
  } else {
    Advance(random);
  }
}

void Arrivals::Advance(RandomStream& random) {
  switch (origin_) {
    case Payment::Origin::kPurchase:
    case Payment::Origin::kPayDay:
      AdvanceToPurchase(random);
      break;
    case Payment::Origin::kBilling:
      next_ = calendar_.NextBilling(next_ + kDay);
      break;
    case Payment::Origin::kCardTesting:
      next_ += random.Wait(model_->habits.card_testing_interval.value());
      break;
  }
}

// A Poisson process at the peak rate, thinned to that of the moment (Lewis and Shedler).
void Arrivals::AdvanceToPurchase(RandomStream& random) {
  const Habits& habits = model_->habits;
  const bool on_pay_days = origin_ == Payment::Origin::kPayDay;
  const double mean_rate =
      model_->events_per_second / habits.basket_size * (on_pay_days ? habits.pay_day_share : 1);
  const double peak = PeakOfRhythm() * calendar_.LargestVolume();
  for (bool kept = false; !kept;) {
    seconds_ += random.Exponential() / (mean_rate * peak);
    // A tiny rate may put the next purchase beyond what a Time can hold.
    if (seconds_ > UnixSeconds(kLatestTime)) {
      next_ = Time::max();
      return;
    }
    next_ = model_->start + WholeMilliseconds(seconds_);
    kept = random.Uniform() * peak < Rhythm() * calendar_.DayOf(next_).volume &&
           (!on_pay_days || calendar_.IsPayDay(next_));
  }
}

double Arrivals::Rhythm() const {
  if (model_->habits.office_hours)
    return PeakOfRhythm() * (calendar_.IsOpen(next_) ? 1 : model_->habits.after_hours_share);
  if (model_->steady) return 1;
  const double days = (UnixSeconds(model_->start) + seconds_) / Seconds(kDay);
  return 1 + kDailySwing * std::cos(2 * std::numbers::pi * (days - kPeakOfDay));
}

double Arrivals::PeakOfRhythm() const {
  return model_->habits.office_hours
             ? 1 / std::lerp(model_->habits.after_hours_share, 1.0, kOpenShareOfWeek)
             : 1 + kDailySwing;
}

}  // namespace cutoffd
