#include "core/analysis/recommendation.h"

#include <algorithm>

#include "core/analysis/quality_row.h"
#include "core/series/running_time.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

// Two days to choose on, and two to measure on.
constexpr int kLeastDaysToHalve = 4;
// A new version's expected labels start from the old one's rates at each score, which pull its
// recommendation towards the old threshold. These are the shares of its positives that must have
// been reported: to go by them at all, and to prefer them to a matching threshold.
constexpr double kLeastCompleteness = 0.25;
constexpr double kCompletenessToOverrule = 2.0 / 3;
// A segment's window serves the live version if that scored this share of it, or else if the two
// flag alike within this ratio, which moves the cost by far less than 1%.
constexpr double kNearlyAll = 0.98;
constexpr double kAlikeRatio = 1.15;

// The share of its expected positives that have been reported.
double CompletenessOf(const StandIn& version) {
  return Ratio(version.reading.evidence.ToSweep().Positives().weight,
               version.evidence.ToSweep().Positives().weight)
      .value_or(0);
}

double EventsOf(const Evidence& evidence) {
  double events = 0;
  for (const JudgedStep& step : evidence.steps) events += step.events;
  return events;
}

// Its flags a day are those of all traffic already.
Cut Scaled(Cut cut, double scale) {
  for (double* sum : {&cut.tp, &cut.fp, &cut.tn, &cut.fn, &cut.tp_amount, &cut.fn_amount})
    *sum *= scale;
  if (cut.cost) *cut.cost *= scale;
  return cut;
}

void SetRecommended(PointEvaluation& point, const std::optional<Cut>& cut,
                    std::string_view withheld = {}) {
  point.advice.cuts.at(static_cast<size_t>(Rule::kRecommended)) = cut;
  point.advice.withheld = withheld;
  point.advice.near_optimal.reset();
  point.recommended_interval.reset();
}

// `evidence` is what recommends, and `scale` takes its sums to those of the window.
void AddSavings(Evaluation& figures, const Evidence& evidence, double scale,
                std::span<const Period> halves, const MonitorSpec& spec) {
  const Tariff tariff = TariffOf(spec.points);
  std::vector<Evidence> parts;
  for (size_t tier = 0; tier < figures.points.size(); ++tier) {
    PointEvaluation& point = figures.points[tier];
    if (!point.advice.By(Rule::kRecommended)) continue;
    while (parts.size() < halves.size()) parts.push_back(Thinned(halves[parts.size()], spec));
    const Limits& limits = spec.points[tier].limits;
    if (!parts.empty()) {
      parts[0].days = evidence.days * Ratio(EventsOf(parts[0]), EventsOf(evidence)).value_or(1);
      point.held_out =
          ValidateLater(TierCuts(parts[0], tariff, tier), TierCuts(parts[1], tariff, tier), limits);
    }
    if (!point.held_out) point.held_out = CrossFit(evidence, tariff, tier, limits);
    if (point.held_out)
      point.held_out->ScaleTo(scale * TierCuts(evidence, tariff, tier).Today().cost.value());
  }
}

// The previous version's near-optimal range, at the same shares of the live version's events.
std::optional<ThresholdRange> MatchingRange(const TierCuts& previous, const Limits& limits,
                                            const Evidence& own, double recommended) {
  const std::optional<ThresholdRange> range = Advise(previous, limits).near_optimal;
  if (!range) return std::nullopt;
  const auto matching = [&](std::optional<double> threshold) {
    Evidence at = previous.GetEvidence();
    at.SetToday(previous.Tier(), threshold);
    return ThresholdFor(own, ShareFlaggedToday(at, previous.Tier())).value_or(recommended);
  };
  return ThresholdRange{std::min(matching(range->lowest), recommended),
                        std::max(matching(range->highest), recommended)};
}

// The figures of the matching threshold are those of the previous version at the same flagged rate.
void RecommendMatch(PointEvaluation& point, const RateMatch& match, const StandIn& own,
                    const std::optional<StandIn>& previous, const MonitorSpec& spec, size_t tier) {
  const Tariff tariff = TariffOf(spec.points);
  const bool borrows = previous && previous->evidence.ToSweep().IsEnough();
  const StandIn& priced = borrows ? *previous : own;
  const TierCuts cuts(priced.evidence, tariff, tier);
  Cut cut = Scaled(cuts.At(borrows ? match.previous_threshold : match.threshold), priced.scale);
  cut.threshold = match.threshold;
  if (priced.scale == 0) {
    SetRecommended(point, {}, "The window holds no event of the version that runs.");
  } else if (!AreMet(spec.points[tier].limits, cut)) {
    SetRecommended(point, {},
                   "The version that runs has too few labels, and the flagged rate of the one "
                   "before it breaks a limit.");
  } else {
    SetRecommended(point, cut);
    point.advice.miss.reset();
    if (!borrows) return;
    if (own.scale > 0) {
      point.advice.near_optimal =
          MatchingRange(cuts, spec.points[tier].limits, own.evidence, match.threshold.value());
    }
    point.held_out = {priced.scale * cuts.At(match.previous_threshold_today).cost.value(),
                      cut.cost.value(), HeldOut::On::kPreviousVersion};
  }
}

void RecommendForLive(QualityRow& row, const Evidence& evidence, const Grounds& grounds,
                      const MonitorSpec& spec) {
  const VersionSplit& split = grounds.split.value();
  const StandIn own(split.own, evidence, spec);
  QualityRow live{.basis = row.basis};
  FillQuality(live, own.reading, split.own.pending ? &*split.own.pending : nullptr, spec.points,
              {.savings = false, .in_full = row.basis == Basis::kEstimated});
  AddSavings(live.evaluation, own.evidence, own.scale, grounds.halves, spec);
  std::optional<StandIn> previous;
  for (size_t tier = 0; tier < spec.points.size(); ++tier) {
    if (!spec.points[tier].costs) continue;
    PointEvaluation& point = row.evaluation.points[tier];
    point.version = split.live.name;
    if (GoesByMatch(split, own, tier)) {
      if (!previous && split.previous) previous.emplace(*split.previous, evidence, spec);
      RecommendMatch(point, split.live.matches[tier], own, previous, spec, tier);
    } else if (!own.has_labels) {
      SetRecommended(point, {}, "The version that runs has too few labels in this window.");
    } else {
      const PointEvaluation& from = live.evaluation.points[tier];
      const std::optional<Cut>& cut = from.advice.By(Rule::kRecommended);
      SetRecommended(point, cut ? std::optional(Scaled(*cut, own.scale)) : cut,
                     from.advice.withheld);
      point.advice.near_optimal = from.advice.near_optimal;
      point.advice.miss = from.advice.miss;
      if (auto& miss = point.advice.miss) miss->nearest = Scaled(miss->nearest, own.scale);
      point.recommended_interval = from.recommended_interval;
      point.held_out = from.held_out;
    }
  }
}

}  // namespace

GroundsReader::GroundsReader(const MonitorSpec& spec, const History& history,
                             const Forecaster& forecaster)
    : spec_(&spec),
      history_(&history),
      forecaster_(&forecaster),
      live_(FindLiveVersion(spec, history, forecaster)) {}

SpanCopy GroundsReader::Copy(SegmentId segment, Span span, Basis basis) {
  SpanCopy copy{forecaster_->Take(segment, span)};
  if (basis != Basis::kEstimated) return copy;
  if (segment != kAllSegment && !forecasts_.contains(segment))
    forecasts_.emplace(segment, forecaster_->Of(segment));
  copy.pending = (segment == kAllSegment ? forecaster_->OfAll() : forecasts_.at(segment)).In(span);
  return copy;
}

bool GroundsReader::HoldsOtherVersions(Span span) const {
  const Time oldest_end = history_->Clock() - spec_->maturity.value_or(Duration::zero()) - kDay;
  if (!live_ || span.end < oldest_end) return false;
  const Timeline& traffic = history_->Traffic();
  span = traffic.Widen(span);
  return EventsIn(traffic, live_->segment, span) < EventsIn(traffic, kAllSegment, span);
}

std::optional<VersionSplit> GroundsReader::Split(Span span, Basis basis) {
  if (!HoldsOtherVersions(span)) return std::nullopt;
  VersionSplit split{live_.value(), Copy(live_.value().segment, span, basis)};
  if (split.live.previous) split.previous = Copy(*split.live.previous, span, basis);
  return split;
}

TierSet GroundsReader::UnlikeLive(Span span) {
  const auto [known, added] = unlike_live_.try_emplace({span.start, span.end}, 0);
  if (!added || !HoldsOtherVersions(span)) return known->second;
  const auto read = [&](SegmentId segment, Span over) {
    return Read(forecaster_->Take(segment, over), *spec_).evidence;
  };
  const SegmentId live = live_.value().segment;
  const Evidence all = read(kAllSegment, span);
  Evidence own = read(live, span);
  if (EventsOf(own) >= kNearlyAll * EventsOf(all)) return 0;
  if (span.end <= history_->Clock()) own = read(live, {span.start, kLatestTime});
  for (size_t tier = 0; tier < spec_->points.size(); ++tier) {
    const double rate = ShareFlaggedToday(own, tier);
    if (rate != ShareFlaggedToday(all, tier) &&
        DiffersBy(rate, ShareFlaggedToday(all, tier), kAlikeRatio)) {
      known->second |= 1U << tier;
    }
  }
  return known->second;
}

Grounds GroundsReader::Take(SegmentId segment, Span span, Basis basis) {
  Grounds grounds;
  if (std::ranges::none_of(spec_->points, [](const PointSpec& p) { return p.costs.has_value(); }))
    return grounds;
  if (segment == kAllSegment) grounds.split = Split(span, basis);
  // Of segments, only versions have three digits, and each of those goes by its own events.
  if (!history_->SegmentTable().HasThreeDigits(segment)) grounds.unlike_live = UnlikeLive(span);
  if (grounds.split) segment = grounds.split->live.segment;

  std::vector<Time> days;
  for (const auto& [slice, cells] : history_->Quality().BySlice(segment, span)) {
    const Time day = FloorTo(slice.start, kDay);
    if (days.empty() || days.back() != day) days.push_back(day);
  }
  if (days.size() < kLeastDaysToHalve) return grounds;
  const Time middle = days[days.size() / 2];
  for (const Span half : {Span{span.start, middle}, Span{middle, span.end}})
    grounds.halves.push_back(TakePeriod(*forecaster_, segment, half, basis));
  return grounds;
}

StandIn::StandIn(const SpanCopy& copy, const Evidence& window, const MonitorSpec& spec)
    : reading(Read(copy.excerpt, spec)),
      scale(Ratio(EventsOf(window), EventsOf(reading.evidence)).value_or(0)) {
  if (scale > 0) reading.evidence.days = window.days / scale;
  evidence = copy.pending ? Completed(reading, *copy.pending) : reading.evidence;
  has_labels = reading.evidence.ToSweep().IsEnough() && CompletenessOf(*this) >= kLeastCompleteness;
}

bool GoesByMatch(const VersionSplit& split, const StandIn& own, size_t tier) {
  return tier < split.live.matches.size() && split.live.matches[tier].threshold &&
         (!own.has_labels || CompletenessOf(own) < kCompletenessToOverrule);
}

void FinishRecommendations(QualityRow& row, const Evidence& evidence, const Grounds& grounds,
                           const MonitorSpec& spec) {
  if (!evidence.distrust.empty()) return;
  if (grounds.split) {
    RecommendForLive(row, evidence, grounds, spec);
    return;
  }
  for (size_t tier = 0; tier < spec.points.size(); ++tier) {
    if ((grounds.unlike_live >> tier & 1U) == 0 || !spec.points[tier].costs) continue;
    SetRecommended(row.evaluation.points[tier], {},
                   "The window holds other model versions, which score unlike the one that runs.");
  }
  AddSavings(row.evaluation, evidence, 1, grounds.halves, spec);
}

}  // namespace cutoffd
