#include "daemon/simulate/calendar.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/timestamp.h"
#include "daemon/simulate/random_stream.h"

namespace cutoffd {
namespace {

constexpr int kOpeningHour = 9;
constexpr int kClosingHour = 17;
constexpr int kMidMonthPayDay = 15;
// Apart from the pay-days, so that the effects of the two can be told apart.
constexpr std::array kBillingDays = {5, 20};
constexpr int kBillingHour = 10;

constexpr int kBatchHour = 3;
constexpr Duration kBatchLength = std::chrono::minutes(20);
// Of the lateness's logarithm: one run in six is over twice as late as the median.
constexpr double kLatenessDeviation = 0.7;

// A day's normal draws are cut off here, since thinning needs a ceiling on the volume.
constexpr double kLargestZ = 3.5;

bool IsWeekday(absl::CivilDay date) { return absl::GetWeekday(date) < absl::Weekday::saturday; }

// Log-normal, with a mean of 1.
double Factor(double deviation, double z) { return std::exp(deviation * (z - deviation / 2)); }

}  // namespace

Calendar::Calendar(const TrafficModel& model)
    : seed_(model.seed), habits_(model.habits), zone_(ZoneNamed(model.timezone)) {}

absl::CivilHour Calendar::HourOf(Time time) const {
  return absl::ToCivilHour(absl::FromUnixMicros(time.time_since_epoch().count()), zone_);
}

Time Calendar::At(absl::CivilDay date, int hour) const {
  return Time(Duration(absl::ToUnixMicros(absl::FromCivil(absl::CivilHour(date) + hour, zone_))));
}

bool Calendar::IsOpen(Time time) const {
  const absl::CivilHour hour = HourOf(time);
  return IsWeekday(absl::CivilDay(hour)) && hour.hour() >= kOpeningHour &&
         hour.hour() < kClosingHour;
}

Time Calendar::AfterWorking(Time from, Duration work) const {
  for (absl::CivilDay date(HourOf(from));; ++date) {
    if (!IsWeekday(date)) continue;
    const Time start = std::max(from, At(date, kOpeningHour));
    const Duration left = std::max(At(date, kClosingHour) - start, Duration());
    if (work < left) return start + work;
    work -= left;
  }
}

bool Calendar::IsPayDay(Time time) const {
  const absl::CivilDay date(HourOf(time));
  return date.day() == 1 || date.day() == kMidMonthPayDay || (date + 1).day() == 1;
}

Time Calendar::NextBilling(Time from) const {
  for (absl::CivilDay date(HourOf(from));; ++date) {
    if (std::ranges::count(kBillingDays, date.day()) > 0 && At(date, kBillingHour) >= from)
      return At(date, kBillingHour);
  }
}

Calendar::Day Calendar::Draw(absl::CivilDay date) const {
  RandomStream random({seed_, seed_ >> 32U, static_cast<uint64_t>(date - absl::CivilDay())});
  const auto z = [&] { return std::clamp(random.Normal(), -kLargestZ, kLargestZ); };
  const double median_lateness = Seconds(habits_.nightly_batch_lateness.value_or(Duration()));
  return {.volume = Factor(habits_.day_swing, z()),
          .fraud = Factor(habits_.day_swing, z()),
          .separation = Factor(habits_.day_swing, z()),
          .batch_start = At(date + 1, kBatchHour) +
                         WholeMilliseconds(median_lateness * std::exp(kLatenessDeviation * z()))};
}

Calendar::Day Calendar::DayOf(Time time) {
  if (time < drawn_span_.start || time >= drawn_span_.end) {
    const absl::CivilDay date(HourOf(time));
    drawn_span_ = {At(date, 0), At(date + 1, 0)};
    drawn_ = Draw(date);
  }
  return drawn_;
}

double Calendar::LargestVolume() const { return Factor(habits_.day_swing, kLargestZ); }

Time Calendar::ScoredAt(Time time) {
  if (!habits_.nightly_batch_lateness) return time;
  const Time start = DayOf(time).batch_start;
  const double share =
      Seconds(time - drawn_span_.start) / Seconds(drawn_span_.end - drawn_span_.start);
  return start + WholeMilliseconds(share * Seconds(kBatchLength));
}

}  // namespace cutoffd
