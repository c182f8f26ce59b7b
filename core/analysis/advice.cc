#include "core/analysis/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/series/running_time.h"
#include "core/stats/back_test.h"

namespace cutoffd {
namespace {

using Action = PointAdvice::Action;

// A longer window is tested in periods of several days, to bound the work.
constexpr int kMostPeriods = 45;

PointAdvice Unknown(std::string_view reason) { return {.reason = std::string(reason)}; }

std::string Percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string ThresholdPhrase(std::optional<double> threshold) {
  return threshold ? fmt::format("a threshold of {}", *threshold) : "flagging nothing";
}

std::string BreachPhrase(const Limits& limits, Limit limit, const Cut& today) {
  const auto text = [&](double figure) {
    return limit == Limit::kMaxFlaggedPerDay ? fmt::format("{:.0f}", figure) : Percent(figure);
  };
  return fmt::format("{} ({} against {})", Name(limit), text(LimitedFigure(today, limit)),
                     text(limits[limit].value()));
}

// Reads the longest window once for all points, and its single days only if some point needs them.
class Adviser {
 public:
  Adviser(const MonitorSpec& spec, const History& history, GroundsReader& reader);

  [[nodiscard]] PointAdvice On(size_t tier);

 private:
  // Whether it can recommend on that basis.
  bool ReadWindow(Basis basis);
  // The whole days that a BackTest reads, from the first that has events of the segment.
  [[nodiscard]] std::vector<Evidence> ReadDays(SegmentId segment, const Evidence& whole) const;
  [[nodiscard]] const std::vector<Evidence>& OwnDays();
  // Null unless the window has a previous version.
  [[nodiscard]] const StandIn* Previous();
  [[nodiscard]] const Evidence& Own() const { return own_ ? own_->evidence : all_; }
  // A week at least, so that each weekday has its say.
  [[nodiscard]] size_t PeriodsInWindow() const {
    return static_cast<size_t>(std::max(window_.length, kWeek) / period_);
  }
  [[nodiscard]] BackTest Test(std::span<const Evidence> days, size_t tier) const;

  [[nodiscard]] PointAdvice Decide(size_t tier);
  [[nodiscard]] PointAdvice ByMatch(size_t tier);
  [[nodiscard]] PointAdvice ByLimits(size_t tier, const Cut& today, const Cut& best);
  [[nodiscard]] PointAdvice BySaving(size_t tier, const Cut& today, const Cut& best);
  // What going back to the previous version's flagged rate would have saved on that version's days.
  [[nodiscard]] LaterSaving SavingOnPrevious(size_t tier);
  [[nodiscard]] std::string RatesPhrase(size_t tier) const;
  [[nodiscard]] PointAdvice Keep(size_t tier, std::string reason) const {
    return {Action::kKeep, spec_->points[tier].threshold.Uniform(), std::move(reason)};
  }

  const MonitorSpec* spec_;
  const History* history_;
  GroundsReader* reader_;
  Tariff tariff_;
  WindowSpec window_;
  Duration period_;
  Basis basis_ = Basis::kObserved;
  Span span_;
  Evidence all_;
  std::optional<VersionSplit> split_;
  std::optional<StandIn> own_;  // With `split_`.
  std::optional<std::vector<Evidence>> own_days_;
  std::optional<StandIn> previous_;
  std::optional<std::vector<Evidence>> previous_days_;
};

Adviser::Adviser(const MonitorSpec& spec, const History& history, GroundsReader& reader)
    : spec_(&spec),
      history_(&history),
      reader_(&reader),
      tariff_(TariffOf(spec.points)),
      window_(spec.QualityWindowsByLength().back()),
      period_(((window_.length - Duration(1)) / (kMostPeriods * kDay) + 1) * kDay) {
  if (reader.GetForecaster().Missing() || !ReadWindow(Basis::kEstimated))
    ReadWindow(spec.maturity ? Basis::kMature : Basis::kObserved);
  split_ = reader_->Split(span_, basis_);
  if (split_) own_.emplace(split_->own, all_, spec);
}

bool Adviser::ReadWindow(Basis basis) {
  basis_ = basis;
  span_ = history_->Locate(basis == Basis::kMature
                               ? Window::Mature(window_.length, spec_->maturity.value())
                               : Window::Observed(window_.length));
  const SpanCopy copy = reader_->Copy(kAllSegment, span_, basis);
  const Reading reading = Read(copy.excerpt, *spec_);
  all_ = copy.pending ? Completed(reading, *copy.pending) : reading.evidence;
  return all_.distrust.empty() && all_.ToSweep().IsEnough();
}

std::vector<Evidence> Adviser::ReadDays(SegmentId segment, const Evidence& whole) const {
  const Time end = FloorTo(std::min(span_.end, history_->Clock()), period_);
  const Time start =
      end - static_cast<int64_t>(std::max(PeriodsInWindow(), kLeastDaysRead) + kDaysHeld) * period_;
  std::vector<Evidence> days;
  for (Time day = start; day < end; day += period_) {
    const Span span{day, day + period_};
    const auto events = static_cast<double>(EventsIn(history_->Traffic(), segment, span));
    if (events == 0) {
      if (!days.empty()) days.push_back({.days = 0});
      continue;
    }
    Evidence& evidence = days.emplace_back(
        Thinned(TakePeriod(reader_->GetForecaster(), segment, span, basis_), *spec_));
    // A version's flags are counted as if it had had all the traffic.
    evidence.days = history_->DaysRun(kAllSegment, span) * events /
                    static_cast<double>(EventsIn(history_->Traffic(), kAllSegment, span));
  }
  ShareSteps(days, whole);
  return days;
}

const std::vector<Evidence>& Adviser::OwnDays() {
  const std::optional<LiveVersion>& live = reader_->Live();
  if (!own_days_) own_days_ = ReadDays(live ? live->segment : kAllSegment, Own());
  return *own_days_;
}

const StandIn* Adviser::Previous() {
  if (!previous_ && split_ && split_->previous) previous_.emplace(*split_->previous, all_, *spec_);
  return previous_ ? &*previous_ : nullptr;
}

BackTest Adviser::Test(std::span<const Evidence> days, size_t tier) const {
  return {days, PeriodsInWindow(), tariff_, tier};
}

LaterSaving Adviser::SavingOnPrevious(size_t tier) {
  if (!split_ || !split_->previous || !tariff_.Prices(tier)) return {};
  const RateMatch& match = split_->live.matches.at(tier);
  if (!match.threshold || !match.differs) return {};
  if (!Previous()->reading.evidence.ToSweep().IsEnough()) return {};
  if (!previous_days_)
    previous_days_ = ReadDays(split_->live.previous.value(), Previous()->evidence);
  std::vector<Evidence> days = *previous_days_;
  for (Evidence& day : days) day.SetToday(tier, match.previous_threshold_today);
  return Test(days, tier).OfFixed(match.previous_threshold, spec_->alerts.Get(kMinSaving));
}

std::string Adviser::RatesPhrase(size_t tier) const {
  const LiveVersion& live = split_.value().live;
  const RateMatch& match = live.matches.at(tier);
  return fmt::format("Version {} flags {} of its events where {} flagged {}", live.name,
                     Percent(match.rate_today), live.previous_name, Percent(match.previous_rate));
}

PointAdvice Adviser::ByMatch(size_t tier) {
  const RateMatch& match = split_.value().live.matches.at(tier);
  const Limits& limits = spec_->points[tier].limits;
  const std::string rates = RatesPhrase(tier);
  const StandIn& priced = Previous() != nullptr ? *Previous() : own_.value();
  const TierCuts cuts(priced.evidence, tariff_, tier);
  if (!match.differs)
    return Keep(tier, rates + ", which is no clear difference, and it has too few labels yet.");
  if (priced.scale > 0 && AreMet(limits, cuts.At(match.previous_threshold))) {
    const std::string fix = fmt::format("until it has labels, {} flags as many as before",
                                        ThresholdPhrase(match.threshold));
    const Cut today = cuts.At(match.previous_threshold_today);
    if (const std::optional<Limit> limit = FirstMissed(limits, today)) {
      return {
          Action::kChange, match.threshold,
          fmt::format("{}, which breaks {}; {}.", rates, BreachPhrase(limits, *limit, today), fix)};
    }
    const LaterSaving saving = SavingOnPrevious(tier);
    if (saving.days > 0 && !saving.holds)
      return Keep(tier,
                  rates + ", but the old rate was not clearly cheaper on that version's days.");
    if (saving.holds) {
      return {Action::kChange, match.threshold,
              fmt::format("{}; {}, which on the earlier version's days cost {} less.", rates, fix,
                          Percent(saving.share))};
    }
  }
  return Unknown(fmt::format(
      "{}, and has too few labels to tell whether {}, which flags as many as before, is better.",
      rates, ThresholdPhrase(match.threshold)));
}

PointAdvice Adviser::ByLimits(size_t tier, const Cut& today, const Cut& best) {
  const Limits& limits = spec_->points[tier].limits;
  // In the first day there is only the window itself.
  const auto days = OwnDays().empty() ? std::span(&Own(), 1) : std::span(OwnDays());
  const Limits missed = Missed(limits, today);
  const std::optional<Limit> broken = Test(days, tier).BrokenLimit(missed);
  if (!broken) {
    return Keep(tier, fmt::format("Today's threshold misses {}, but by no more than days differ.",
                                  BreachPhrase(limits, FirstMissed(limits, today).value(), today)));
  }
  std::string price;
  if (const auto ratio = Ratio(best.cost.value_or(0), today.cost.value_or(0))) {
    price = fmt::format(", and costs {} {}", Percent(std::abs(*ratio - 1)),
                        *ratio > 1 ? "more" : "less");
  }
  return {
      Action::kChange, best.threshold,
      fmt::format("Today's threshold breaks {}; {} meets the limits{}.",
                  BreachPhrase(limits, *broken, today), ThresholdPhrase(best.threshold), price)};
}

PointAdvice Adviser::BySaving(size_t tier, const Cut& today, const Cut& best) {
  const double min_saving = spec_->alerts.Get(kMinSaving);
  const double share =
      Ratio(today.cost.value() - best.cost.value(), today.cost.value()).value_or(0);
  if (share < kHeldPart * min_saving) {
    return Keep(tier, fmt::format("The recommended threshold would save less than {} of the cost.",
                                  Percent(min_saving)));
  }
  const auto raises = [&](std::optional<double> threshold) {
    return threshold.value_or(HUGE_VAL) > spec_->points[tier].threshold.Uniform().value();
  };
  const LaterSaving later =
      Test(OwnDays(), tier)
          .OfRecommended(spec_->points[tier].limits, min_saving, raises(best.threshold));
  if (later.holds) {
    return {Action::kChange, best.threshold,
            fmt::format("Thresholds chosen on earlier days cost {} less than today's on {} later "
                        "days, and the best is now {}.",
                        Percent(later.share), later.days * (period_ / kDay),
                        ThresholdPhrase(best.threshold))};
  }
  // A young version's own days are too few to be clear, but they must point the same way.
  if (const LaterSaving borrowed = SavingOnPrevious(tier);
      borrowed.holds &&
      raises(split_.value().live.matches[tier].threshold) == raises(best.threshold)) {
    return {
        Action::kChange, best.threshold,
        fmt::format("{}, a rate that cost {} less on that version's days, and its own labels "
                    "favour {}.",
                    RatesPhrase(tier), Percent(borrowed.share), ThresholdPhrase(best.threshold))};
  }
  if (OwnDays().size() < kLeastDaysToTest) {
    return Unknown(fmt::format("It takes {} whole days with labels to try a saving on later ones.",
                               kLeastDaysToTest * (period_ / kDay)));
  }
  return Keep(tier, fmt::format("The recommended threshold looks {} cheaper, but no saving of {} "
                                "has clearly held on later days.",
                                Percent(share), Percent(min_saving)));
}

PointAdvice Adviser::Decide(size_t tier) {
  const PointSpec& point = spec_->points[tier];
  if (!point.costs && point.limits.Empty()) return Unknown("The point has no costs and no limits.");
  if (!point.threshold.Uniform()) return Unknown("The point's threshold differs between events.");
  if (split_ && GoesByMatch(*split_, own_.value(), tier)) return ByMatch(tier);
  if (own_ && !own_->has_labels) return Unknown("The version that runs has too few labels.");

  const TierCuts cuts(Own(), tariff_, tier);
  const Recommendation best =
      point.costs ? Recommend(cuts, point.limits) : FewestErrors(cuts, point.limits);
  if (!best.cut) return Unknown(best.withheld);
  const Cut today = cuts.Today();
  std::optional<PointAdvice> by_limits;
  if (!AreMet(point.limits, today)) by_limits = ByLimits(tier, today, *best.cut);
  if (by_limits && by_limits->action == Action::kChange) return *by_limits;
  PointAdvice advice =
      point.costs ? BySaving(tier, today, *best.cut)
                  : Keep(tier, "Today's threshold meets the limits, and the point has no costs.");
  return by_limits && advice.action == Action::kKeep ? *by_limits : advice;
}

PointAdvice Adviser::On(size_t tier) {
  PointAdvice advice = Decide(tier);
  if (const auto& live = reader_->Live()) advice.version = live->name;
  advice.basis = basis_;
  advice.window = window_.name;
  return advice;
}

}  // namespace

std::vector<PointAdvice> AdviseOnPoints(const MonitorSpec& spec, const History& history,
                                        GroundsReader& reader, bool labels_unhealthy) {
  std::vector<PointAdvice> advice;
  if (spec.sources.empty()) {
    advice.assign(spec.points.size(), Unknown("The monitor has no `labels`."));
  } else if (labels_unhealthy) {
    advice.assign(spec.points.size(), Unknown("A label source is unhealthy."));
  } else if (!spec.points.empty()) {
    Adviser adviser(spec, history, reader);
    for (size_t tier = 0; tier < spec.points.size(); ++tier) advice.push_back(adviser.On(tier));
  }
  return advice;
}

PointAdvice AdviseOnPoint(const MonitorSpec& spec, const History& history,
                          const Forecaster& forecaster, size_t tier) {
  GroundsReader reader(spec, history, forecaster);
  return Adviser(spec, history, reader).On(tier);
}

}  // namespace cutoffd
