#include "core/series/volume.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr size_t kTicksPerWeek = 7 * kTicksPerDay;
// Five weeks reach the same day of the month, and the rest is room for the longest window.
constexpr size_t kTicksKept = 5 * kTicksPerWeek + 4 * kTicksPerDay;

// A surplus may be one tick's run, or a small share of many hours.
constexpr std::array<size_t, 3> kSurplusWindows = {1, kTicksPerHour, 4 * kTicksPerHour};
// Less could not move a rate by the least ratio that is worth an alert.
constexpr double kLeastSurplus = 1.1;
constexpr double kSurplusZ = 3;
// Pay-days come two in a row at most. If there was a surplus before that, it is a new level.
constexpr size_t kLongestSurplus = 2 * kTicksPerDay;

}  // namespace

void Volume::Append(int64_t records) {
  sums_.push_back(
      {sums_.back().records + records, sums_.back().busy_ticks + (records > 0 ? 1 : 0)});
  if (Ticks() > kTicksKept) sums_.pop_front();
}

void Volume::Add(const TickTime& time, int64_t records) {
  const Time start = time.end - kTick;
  // Ticks come again after the clock was set back, and a long silence is passed over.
  for (; end_ > start && Ticks() > 0; end_ -= kTick) sums_.pop_back();
  if (Ticks() == 0 && records == 0) return;
  for (auto missed = std::min<int64_t>((start - end_) / kTick, kTicksKept);
       missed > 0 && Ticks() > 0; --missed) {
    Append(0);
  }

  if (Ticks() > 0) {
    const auto now = static_cast<double>(records);
    const double before = Records({});
    dispersion_.Add(std::pow(now - before, 2), now + before);
  }
  if (time.EndsDay()) dispersion_.EndDay();
  Append(records);
  end_ = time.end;

  if (!time.blind && !time.special) return;
  std::erase_if(unusual_, [&](const Span& span) { return span.end < SpanOf({Ticks()}).start; });
  if (unusual_.empty() || unusual_.back().end != start) unusual_.push_back({start});
  unusual_.back().end = end_;
}

Span Volume::SpanOf(Window window) const {
  const Time end = end_ - static_cast<int64_t>(window.ago) * kTick;
  return {end - static_cast<int64_t>(window.ticks) * kTick, end};
}

Volume::Sums Volume::Within(Window window) const {
  const Sums& last = sums_[Ticks() - window.ago];
  const Sums& first = sums_[Ticks() - window.ago - window.ticks];
  return {last.records - first.records, last.busy_ticks - first.busy_ticks};
}

double Volume::Records(Window window) const { return static_cast<double>(Within(window).records); }

double Volume::Arrivals(Window window) const {
  const auto [records, busy_ticks] = Within(window);
  return std::max(static_cast<double>(busy_ticks),
                  static_cast<double>(records) / dispersion_.Usual());
}

std::vector<size_t> Volume::Precedents(size_t ticks, size_t reach) const {
  std::vector<size_t> precedents;
  for (const size_t period : {kTicksPerWeek, kTicksPerDay}) {
    for (size_t ago = period; ago + ticks + reach <= Ticks(); ago += period) {
      const Span around = SpanOf({ticks + 2 * reach, ago - reach});
      if (std::ranges::none_of(unusual_, [&](const Span& span) { return Overlap(span, around); }))
        precedents.push_back(ago);
    }
    if (!precedents.empty()) break;
  }
  return precedents;
}

std::optional<Volume::Window> Volume::MedianPrecedent(Window window) const {
  std::vector<size_t> precedents = Precedents(window.ago + window.ticks, 0);
  if (precedents.empty()) return std::nullopt;
  const auto at = [&](size_t ago) { return Window{window.ticks, window.ago + ago}; };
  std::ranges::sort(precedents, {}, [&](size_t ago) { return Records(at(ago)); });
  return at(precedents[(precedents.size() - 1) / 2]);
}

double Volume::SurplusShare() const {
  const auto share_of = [&](Window window) {
    const std::optional<Window> usual = MedianPrecedent(window);
    if (!usual || Records(window) < kLeastSurplus * Records(*usual) ||
        NegativeBinomialZ(Arrivals(window), std::max(Arrivals(*usual), 1.0), 0) < kSurplusZ) {
      return 0.0;
    }
    return 1 - Records(*usual) / Records(window);
  };
  double share = 0;
  for (const size_t ticks : kSurplusWindows) share = std::max(share, share_of({ticks}));
  const bool lasting = share > 0 && share_of({kTicksPerDay, kLongestSurplus}) > 0 &&
                       share_of({kTicksPerDay, kTicksPerDay}) > 0;
  return lasting ? 0 : share;
}

void Volume::Fields(FieldVisitor& field) {
  std::vector<int64_t> records;
  for (size_t ago = Ticks(); ago-- > 0;) records.push_back(Within({1, ago}).records);
  field(1, "records_oldest_first", records);
  sums_.assign(1, {});
  for (const int64_t count : records) Append(count);

  field(2, "end", end_);
  field(3, "outages_and_special_periods", unusual_);
  field(4, "dispersion", dispersion_);
}

}  // namespace cutoffd
