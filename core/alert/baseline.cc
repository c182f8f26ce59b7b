#include "core/alert/baseline.h"

#include <algorithm>
#include <cmath>

#include "core/stats/significance.h"

namespace cutoffd {
namespace {

using std::chrono::hours;

// Short of a day, so that each hour of the second day can be judged by that of the first.
constexpr Duration kLearnedAfter = hours(22);
// A long weekend. An episode that lasts longer is no season that had not been seen.
constexpr Duration kLongestFalseStart = hours(80);
// By then each hour of the week has four samples. Creep is measured against that baseline.
constexpr size_t kPinnedAfterHours = 4 * kHoursPerWeek;
constexpr size_t kCreepDays = 7;
// So an hour's rate is that of about four weeks. Samples beyond that make it no surer.
constexpr double kWeeklyFade = 0.75;
constexpr int kMostSamples = 5;
// An hour disagrees with its slot by what it lies beyond two standard deviations, squared.
constexpr double kUsualVariances = 4;
// Added to both sides of that ratio, so that an hour with two flags due and none seen is no news.
constexpr double kPseudoFlags = 3;
// One wild hour adds to the overdispersion no more than four standard deviations and a quarter of
// its expectation would (Winsorising).
constexpr double kWildVariances = 16;
constexpr double kWildShare = 0.25;

// The least noise, in the logarithm of the rate, by what has been seen.
constexpr double kNoiseOfUnknownHour = 0.45;
constexpr double kNoiseOfUnknownDay = 0.08;
constexpr double kNoiseOfHourSeenOnce = 0.07;
constexpr double kNoiseOfKnownHour = 0.045;
constexpr double kNoiseOfSpecialPeriod = 0.25;
constexpr double kNoiseOfNewLevel = 0.07;
// When the volume is unusual, as on a holiday, so is the mix. This is for each e-fold of it.
constexpr double kNoisePerVolume = 0.15;

// In flags: how firmly an hour of the day is drawn to the mean, and an hour of the week to that.
constexpr double kDayPrior = 2;
constexpr double kWeekPrior = 50;

double LeastNoise(int week_samples, int day_samples) {
  if (week_samples > 0) return week_samples > 1 ? kNoiseOfKnownHour : kNoiseOfHourSeenOnce;
  return day_samples > 0 ? kNoiseOfUnknownDay : kNoiseOfUnknownHour;
}

size_t Beside(size_t slot, int offset) { return (slot + kHoursPerWeek + offset) % kHoursPerWeek; }

}  // namespace

void Baseline::Fields(FieldVisitor& field) {
  field(1, "by_hour_of_week", slots_);
  field(2, "pinned", pinned_);
  field(3, "overall", overall_);
  field(4, "not_yet_learned", pending_);
  field(5, "overdispersion", overdispersion_);
  field(6, "new_level", level_);
  field(7, "hours_at_new_level", level_hours_);
  field(8, "creep_by_day", creep_);
  field(9, "hours_learned", hours_learned_);
  field(10, "firing", firing_);
}

Baseline::Expectation Baseline::Estimate(const Slots& slots, size_t slot) const {
  Fraction day;
  int day_samples = 0;
  double day_disagreement = 0;
  for (size_t other = slot % kHoursPerDay; other < kHoursPerWeek; other += kHoursPerDay) {
    day += slots[other].counts;
    day_disagreement += slots[other].disagreement;
    day_samples += slots[other].samples;
  }
  const auto& [week, ticks, samples, disagreement, provisional] = slots[slot];
  const double day_rate = (day.part + kDayPrior) / (day.whole + kDayPrior / Mean());
  const double prior = kWeekPrior / day_rate;
  const double rate = (week.part + kWeekPrior) / (week.whole + prior);
  const double own = std::pow(week.whole / (week.whole + prior), 2);
  const double noise = std::pow(LeastNoise(samples, day_samples), 2);
  double more = samples > 0 ? disagreement : day_disagreement / std::max(day_samples, 1);
  // The first day's hours had no other days to be compared with when they were learned.
  if (samples == 1)
    more = std::max(more, (std::pow(std::log(rate / day_rate), 2) - kUsualVariances * noise) / 3);
  return {rate, noise + more, own / std::max(samples, 1) + (1 - own) / std::max(day_samples, 1)};
}

std::optional<Baseline::Expectation> Baseline::Expect(const TickTime& time, double events) const {
  if (IsYoung() || (level_ && level_hours_ < 1)) return std::nullopt;
  Expectation expected = Estimate(slots_, time.slot);
  const double rise =
      Estimate(slots_, Beside(time.slot, 1)).rate / Estimate(slots_, Beside(time.slot, -1)).rate;
  if (const std::optional<double> provisional = ProvisionalRate(time.slot)) {
    // Either may be the true one, so the band takes in both.
    expected.noise += std::pow(std::log(*provisional / expected.rate) / 2, 2);
    expected.rate = std::sqrt(*provisional * expected.rate);
  }
  // The rise is over two hours, and the ends of an hour lie half an hour from its middle.
  expected.edge = std::pow(std::log(rise) / 4, 2);
  if (time.special) expected.noise = std::max(expected.noise, std::pow(kNoiseOfSpecialPeriod, 2));
  expected.hourly = std::max(
      Ratio(overdispersion_.part, overdispersion_.whole).value_or(0) - expected.noise, 0.0);
  expected.noise += 1 / (overall_.part + 0.5);
  if (const std::optional<double> usual = UsualVolume(time.slot)) {
    expected.noise += std::pow(kNoisePerVolume * std::log(events / *usual), 2);
  }
  if (level_) {
    expected.rate *= (level_->part + 0.5) / (level_->whole + 0.5);
    expected.noise +=
        std::pow(kNoiseOfNewLevel, 2) + 1 / (level_->part + 0.5) + 1 / (level_->whole + 0.5);
  }
  return expected;
}

std::optional<double> Baseline::UsualVolume(size_t slot) const {
  Fraction volume;
  for (size_t other = slot % kHoursPerDay; other < kHoursPerWeek; other += kHoursPerDay) {
    if (other == slot || slots_[slot].samples == 0)
      volume += {slots_[other].counts.whole, slots_[other].ticks};
  }
  return Ratio(volume.part, volume.whole);
}

std::optional<double> Baseline::ProvisionalRate(size_t slot) const {
  if (slots_[slot].samples > 0) return std::nullopt;
  Fraction provisional = slots_[slot].provisional;
  Fraction of_any_day;
  int day_samples = 0;
  for (size_t other = slot % kHoursPerDay; other < kHoursPerWeek; other += kHoursPerDay) {
    of_any_day += slots_[other].provisional;
    day_samples += slots_[other].samples;
  }
  // A single sample of this hour of the day may itself have been the unusual one.
  if (provisional.whole == 0 && day_samples <= 1) provisional = of_any_day;
  return provisional.whole > 0 ? std::optional((provisional.part + 0.5) / provisional.whole)
                               : std::nullopt;
}

void Baseline::Observe(const TickTime& time, const Fraction& counts, bool firing) {
  if (firing && !firing_) {
    for (Hour& hour : pending_) hour.alerted = true;
  }
  if (firing_ && !firing) {
    // An episode that ends by itself in hours never seen before may be the first weekend, or night.
    // Those hours are allowed for once, and learned if they then come again.
    std::erase_if(pending_, [&](const Hour& hour) {
      if (hour.alerted) slots_[hour.slot].provisional = hour.counts;
      return hour.alerted;
    });
  }
  firing_ = firing;
  if (time.special || time.blind || time.surplus > 0) return;
  if (level_) {
    if (!firing) LearnLevel(time, counts);
    return;
  }

  if (pending_.empty() || pending_.back().slot != time.slot) {
    // The mean is all there is to go by on the first day, so it cannot wait.
    if (!pending_.empty() && !pending_.back().alerted) overall_ += pending_.back().counts;
    pending_.push_back({.start = time.end - kTick, .slot = time.slot, .alerted = firing});
  }
  pending_.back().counts += counts;
  pending_.back().ticks += counts.whole > 0 ? 1 : 0;
  for (; time.end - pending_.front().start > (firing ? kLongestFalseStart : kLearnedAfter);
       pending_.pop_front()) {
    if (!pending_.front().alerted) Learn(pending_.front());
    if (pending_.size() == 1) break;
  }
}

void Baseline::Learn(const Hour& hour) {
  if (hour.counts.whole == 0) return;
  Slot& slot = slots_[hour.slot];
  const Expectation expected = Estimate(slots_, hour.slot);
  const double count = expected.rate * hour.counts.whole;
  const double chance = count * (1 + expected.sampling);
  // One unusual hour should widen the band of its own slot, and not of all.
  if (slot.samples > 0 && slot.disagreement < std::pow(kNoiseOfKnownHour, 2)) {
    constexpr double kFade = 1 - 1.0 / (2 * kHoursPerWeek);
    const double error = std::min(std::pow(hour.counts.part - count, 2),
                                  kWildVariances * chance + std::pow(kWildShare * count, 2));
    overdispersion_ = {kFade * overdispersion_.part + error - chance,
                       kFade * overdispersion_.whole + count * count};
  }
  // What sets an hour apart may have been a one-off, until it is seen again.
  const double apart =
      std::pow(std::log((hour.counts.part + kPseudoFlags) / (count + kPseudoFlags)), 2);
  const double usual = kUsualVariances * (expected.noise - slot.disagreement +
                                          chance / std::pow(count + kPseudoFlags, 2));
  slot.disagreement = (slot.samples > 1 ? slot.disagreement / 2 : 0) +
                      std::max(apart - usual, 0.0) / (slot.samples + 3);
  if (pinned_) {
    if (creep_.empty() || hours_learned_ % kHoursPerDay == 0) creep_.emplace_back();
    if (creep_.size() > kCreepDays) creep_.pop_front();
    creep_.back() += {hour.counts.part, Estimate(*pinned_, hour.slot).rate * hour.counts.whole};
  }
  slot.ticks = kWeeklyFade * slot.ticks + hour.ticks;
  slot.counts = slot.counts.Times(kWeeklyFade);
  slot.counts += hour.counts;
  slot.samples = std::min(slot.samples + 1, kMostSamples);
  if (++hours_learned_ >= kPinnedAfterHours && !pinned_) pinned_ = slots_;
}

void Baseline::Relearn() {
  pending_.clear();
  creep_.clear();
  firing_ = false;
  if (hours_learned_ < kHoursPerDay) {
    *this = {};
    return;
  }
  level_ = Fraction();
  level_hours_ = 0;
}

void Baseline::LearnLevel(const TickTime& time, const Fraction& counts) {
  constexpr double kEnoughFlags = 400;  // They give the level to 5%.
  Fraction& level = level_.value();
  level += {counts.part, Estimate(slots_, time.slot).rate * counts.whole};
  level_hours_ += 1.0 / kTicksPerHour;
  const size_t least_hours = level.part < kEnoughFlags ? kHoursPerWeek : kHoursPerDay;
  if (level_hours_ < static_cast<double>(least_hours) || level.whole == 0) return;
  const double scale = (level.part + 0.5) / (level.whole + 0.5);
  // The counts shrink, and never grow, so that the slots claim no more than was seen.
  const auto rescale = [&](Fraction& old) {
    if (scale < 1) old.part *= scale;
    if (scale > 1) old.whole /= scale;
  };
  for (Slot& slot : slots_) {
    rescale(slot.counts);
    rescale(slot.provisional);
    slot.ticks /= std::max(scale, 1.0);
  }
  rescale(overall_);
  level_.reset();
  pinned_.reset();
  hours_learned_ = std::min(hours_learned_, kHoursPerWeek);
}

std::optional<Fraction> Baseline::UndoCreep(double ratio, double z) {
  if (creep_.size() < kCreepDays) return std::nullopt;
  Fraction week;
  for (const Fraction& day : creep_) week += day;
  if (!DiffersBy(week.part, week.whole, ratio)) return std::nullopt;
  const double extra = std::pow(kNoiseOfKnownHour, 2) + 1 / (3 * week.whole + 0.5);
  if (std::abs(NegativeBinomialZ(week.part, week.whole, extra)) < z) return std::nullopt;
  slots_ = pinned_.value();
  creep_.clear();
  return week;
}

}  // namespace cutoffd
