#include "core/forecast/forecaster.h"

#include <algorithm>
#include <cmath>

#include "core/forecast/chain_ladder.h"
#include "core/forecast/unseen_change.h"
#include "core/stats/intervals.h"

namespace cutoffd {
namespace {

// There is no estimate from fewer reports of a class, from a history shorter than the final age
// over this divisor, or with a larger share at ages not yet seen. It would be mostly extrapolation.
constexpr double kLeastReports = 30;
constexpr int kLeastHistoryDivisor = 3;
constexpr double kMostAssumed = 0.6;
// Nor while the longest window has had less than this share of its positives. A small change in
// their delays would then pass for a large one in their number.
constexpr double kLeastShareDue = 0.03;

// Periods grow with the final age, so that each still draws a useful share of its reports in time.
constexpr int kPeriodsPerFinalAge = 60;
constexpr int kRecentPeriods = 7;  // A week, which has each weekday once.

// At twice the final age, half of the cohorts are complete. Six weeks give fast labels a long run
// too.
constexpr int kFinalAgesOfLookback = 2;
constexpr Duration kLeastLookback = 42 * kDay;
// Cohorts are kept for a week beyond the horizon, and the span's start is rounded down by up to a
// day.
constexpr Duration kKeptBeyondHorizon = 6 * kDay;

// The prior odds that recent frauds evade the model: low, unless the flagged level has jumped.
constexpr double kOddsOfEvasion = 0.05;
constexpr double kOddsOfEvasionPerJump = 4;
// For the end of an interval, no share of evading frauds is less likely than none.
constexpr double kOddsOfUnseenEvasion = 20;
// A smaller error in the evading share would not show in an interval.
constexpr double kLeastEvasionError = 0.005;

// A level's logarithm may change by this between cohorts without a jump. Beyond that, a change of a
// half counts as one jump.
constexpr double kLargestCreep = 0.03;
constexpr double kJumpsPerLogChange = 2;
// Smoothing spreads a jump over neighbouring cohorts, so its full size shows this many later.
constexpr size_t kCohortsToSettle = 2;

// Cohorts are read as far back as is of use, but not as far as they may have been deleted.
Duration Lookback(const MonitorSpec& spec) {
  return std::min(std::max(kFinalAgesOfLookback * spec.FinalAge(), kLeastLookback),
                  spec.horizon + kKeptBeyondHorizon);
}

// How many jumps the levels suggest on coming to the cohorts from `first` to `last`.
double JumpsSeen(std::span<const Level> levels, size_t first, size_t last) {
  double jumps = 0;
  for (size_t d = std::max<size_t>(first, 1); d <= last && d < levels.size(); ++d) {
    jumps += kJumpsPerLogChange *
             std::max(std::abs(std::log(levels[d].mean / levels[d - 1].mean)) - kLargestCreep, 0.0);
  }
  return jumps;
}

double ReportsOf(const ByGroup<DelayCurve>& curves) {
  return curves[kUnflagged].reports + curves[kFlagged].reports;
}

size_t FirstFrom(std::span<const Cohort> cohorts, Time time) {
  return std::ranges::partition_point(cohorts,
                                      [&](const Cohort& c) { return c.slice.start < time; }) -
         cohorts.begin();
}

// The cohorts of a span in which a change may not have shown yet.
CohortRange Youngest(std::span<const Cohort> cohorts, Span span, Time recent) {
  return {FirstFrom(cohorts, std::max(span.start, recent)), FirstFrom(cohorts, span.end)};
}

// The share of their positives that the cohorts from `start` on should have drawn by now.
double ShareDue(const SegmentForecast& forecast, Time start) {
  double due = 0;
  double eventual = 0;
  for (const Development& development : forecast.classes[kPositives]) {
    for (size_t d = 0; d < forecast.cohorts.size(); ++d) {
      if (forecast.cohorts[d].slice.start < start) continue;
      due += development.expected[d].weight * development.share_reported[d];
      eventual += development.expected[d].weight;
    }
  }
  return Ratio(due, eventual).value_or(1);
}

// What one group's events in `span` have coming. Where they score is fitted anew to the cohorts of
// that span, and at least to those from `recent` on.
Pending::InGroup PendingOf(const ByGroup<Development>& developments, size_t group,
                           std::span<const Cohort> cohorts, Span span, Time recent) {
  const Development& development = developments[group];
  std::vector<double> shares(cohorts.size());
  for (size_t d = 0; d < cohorts.size(); ++d)
    shares[d] = development.levels[d].mean * development.share_reported[d];
  const auto from = [&](Time time) { return FirstFrom(cohorts, time); };

  const size_t first = from(std::min(span.start, recent));
  const std::span<const Cohort> latest = cohorts.subspan(first);
  const auto [evading, error] = development.rates.FitEvasion(
      latest, kOddsOfEvasion + kOddsOfEvasionPerJump *
                                   JumpsSeen(developments[kFlagged].levels, first, cohorts.size()));
  const auto rates_at = [&](double share) { return development.rates.WithEvasion(latest, share); };
  Pending::InGroup part{.rates = rates_at(evading)};
  part.rates.FitShape(latest, std::span(shares).subspan(first));
  if (error > kLeastEvasionError)
    part.other_rates = {rates_at(evading - kIntervalZ * error),
                        rates_at(evading + kIntervalZ * error)};

  double level_error = 0;  // Neighbouring cohorts err together in these two.
  double curve_error = 0;
  double noise_variance = 0;
  for (size_t d = from(span.start); d < from(span.end); ++d) {
    const double pending = development.share_pending[d];
    const auto [level, deviation] = development.levels[d];
    part.Add(cohorts[d], shares[d], level * pending);
    const double eventual = level * development.expected[d].weight;
    part.weight += eventual * pending;
    part.assumed += eventual * std::min(std::abs(pending), development.curve->assumed);
    level_error += deviation * development.expected[d].weight * pending;
    curve_error += eventual * development.curve->PendingError(pending);
    noise_variance += std::pow(development.dispersion.swing * eventual * pending, 2);
  }
  level_error = std::max(level_error, UnseenError({development, Youngest(cohorts, span, recent)}));
  part.error = std::sqrt(level_error * level_error + curve_error * curve_error + noise_variance);
  return part;
}

// What the positives of `span` would have coming, with as much evasion as their reports allow.
std::optional<ByGroup<Pending::Evaded>> EvadedOf(const SegmentForecast& forecast, Span span,
                                                 const ByGroup<Pending::InGroup>& parts) {
  const ByGroup<Development>& developments = forecast.classes[kPositives];
  const CohortRange range = Youngest(forecast.cohorts, span, forecast.recent);
  if (range.first >= range.end) return std::nullopt;
  // From the levels before it could have begun, since the smoothed ones may show only one side of
  // it.
  const size_t before = FirstFrom(forecast.cohorts, forecast.recent - kWeek);
  const auto own = [&](size_t group) {
    return OwnReports(developments[group], range, developments[group].levels[before].mean);
  };
  const ByGroup<OwnReports> unchanged{own(kUnflagged), own(kFlagged)};
  const double moved = UnseenEvasion(unchanged[kUnflagged], unchanged[kFlagged]);
  const double gained = moved * GainByEvasion(unchanged[kUnflagged], unchanged[kFlagged]);
  const auto factor = [&](size_t group, double change) {
    const double more =
        (1 + change) * unchanged[group].pending - OwnReports(developments[group], range).pending;
    return std::max(1 + Ratio(more, parts[group].weight).value_or(0), 0.0);
  };

  // Those that moved score as other events do, as far as the scores of the reports allow.
  const ReportRates& rates = parts[kUnflagged].rates;
  const std::span<const Cohort> young =
      std::span(forecast.cohorts).subspan(range.first, range.end - range.first);
  const auto [evading, error] = rates.FitEvasion(young, kOddsOfUnseenEvasion);
  const double spread = std::min((moved + gained) / (1 + gained), evading + kIntervalZ * error);
  return ByGroup<Pending::Evaded>{{{factor(kUnflagged, gained), rates.WithEvasion(young, spread)},
                                   {factor(kFlagged, -moved), parts[kFlagged].rates}}};
}

}  // namespace

Duration PeriodOf(const MonitorSpec& spec) {
  return std::max<int64_t>(spec.FinalAge() / (kPeriodsPerFinalAge * kDay), 1) * kDay;
}

Pending SegmentForecast::In(Span span) const {
  Pending pending;
  for (const ByGroup<Development>& groups : classes) {
    pending.classes.push_back({PendingOf(groups, kUnflagged, cohorts, span, recent),
                               PendingOf(groups, kFlagged, cohorts, span, recent)});
  }
  if (classes.empty()) return pending;
  pending.reports =
      classes[kPositives][kUnflagged].curve->reports + classes[kPositives][kFlagged].curve->reports;
  pending.evaded = EvadedOf(*this, span, pending.classes[kPositives]);
  return pending;
}

Forecaster::Forecaster(const MonitorSpec& spec, const History& history,
                       std::unique_ptr<Forecaster> earlier)
    : spec_(&spec),
      history_(&history),
      span_{FloorTo(history.Clock() - Lookback(spec), kDay), kLatestTime} {
  all_.recent = FloorTo(history.Clock(), kDay) - (kRecentPeriods - 1) * PeriodOf(spec);
  if (!spec.sources.empty())
    all_.cohorts = ReadCohorts(spec, history, kAllSegment, span_,
                               earlier ? std::move(earlier->all_.cohorts) : std::vector<Cohort>());
  const size_t classes = all_.cohorts.empty() ? 0 : spec.unlabeled == Unlabeled::kUnknown ? 2 : 1;
  curves_.resize(classes);
  all_.classes.resize(classes);
  // Dispersion is learned from the residuals of a first fit, and then weighs the reports in a
  // second.
  for (size_t of_class = 0; of_class < classes; ++of_class) LearnClass(of_class);
  dispersions_ =
      LearnDispersion(all_.cohorts, PeriodOf(spec), classes,
                      [&](size_t d, const Cohort::Row& row, size_t of_class) {
                        const Development& development = all_.classes[of_class][row.group];
                        return development.rates.At(row.bin) * development.share_reported[d];
                      });
  for (size_t of_class = 0; of_class < classes; ++of_class) {
    if (dispersions_[of_class].clustering > 1) LearnClass(of_class);
    for (Development& development : all_.classes[of_class])
      development.dispersion = dispersions_[of_class];
    DevelopGroups(all_.classes[of_class], all_.cohorts);
  }
  missing_ = WhyMissing();
}

void Forecaster::LearnClass(size_t of_class) {
  const double clustering = dispersions_[of_class].clustering;
  curves_[of_class] = LearnDelays(*spec_, *history_, all_.cohorts, of_class, clustering);
  for (const size_t group : {kUnflagged, kFlagged}) {
    Development& development = all_.classes[of_class][group] = {
        &curves_[of_class][group],
        ReportRates(spec_->scale, all_.cohorts, of_class, group, clustering)};
    for (const Cohort& cohort : all_.cohorts)
      development.share_reported.push_back(development.curve->Reported(cohort.scored));
    development.rates.FitLevel(all_.cohorts, development.share_reported);
    development.rates.FitShape(all_.cohorts, development.share_reported);
  }
}

SegmentForecast Forecaster::Of(SegmentId segment) const {
  SegmentForecast forecast{all_.recent, ReadCohorts(*spec_, *history_, segment, span_)};
  for (const ByGroup<Development>& of_all : all_.classes) {
    ByGroup<Development>& own = forecast.classes.emplace_back();
    for (const size_t group : {kUnflagged, kFlagged}) {
      own[group] = {of_all[group].curve, of_all[group].rates, of_all[group].dispersion};
    }
    DevelopGroups(own, forecast.cohorts);
  }
  return forecast;
}

void Forecaster::DevelopGroups(ByGroup<Development>& developments,
                               std::span<const Cohort> cohorts) const {
  DevelopGroup(developments[kFlagged], cohorts, nullptr);
  DevelopGroup(developments[kUnflagged], cohorts, &developments[kFlagged]);
}

void Forecaster::DevelopGroup(Development& development, std::span<const Cohort> cohorts,
                              const Development* flagged) const {
  development.share_reported.clear();
  for (const Cohort& cohort : cohorts) {
    development.share_reported.push_back(development.curve->Reported(cohort.scored));
    development.share_pending.push_back(development.curve->Pending(cohort.scored));
  }
  development.rates.FitShape(cohorts, development.share_reported);
  std::vector<CohortCounts> counts;
  for (size_t d = 0; d < cohorts.size(); ++d) {
    const Mass& reported =
        development.reported.emplace_back(development.rates.Reported(cohorts[d]));
    const Mass& expected =
        development.expected.emplace_back(development.rates.Expected(cohorts[d]));
    const Duration since = cohorts[d].slice.end - cohorts[std::max<size_t>(d, 1) - 1].slice.end;
    counts.push_back({reported.weight / expected.Unit(),
                      expected.weight * development.share_reported[d] / expected.Unit(),
                      Seconds(since) / Seconds(PeriodOf(*spec_))});
    if (flagged == nullptr || expected.weight <= 0) continue;
    // More fraud raises both groups. Frauds that are no longer flagged have probably moved here.
    const double level = flagged->levels[std::min(d + kCohortsToSettle, cohorts.size() - 1)].mean;
    counts.back().extra_jumps = JumpsSeen(flagged->levels, d, d);
    counts.back().jump_target =
        level > 1 ? level : 1 + (1 - level) * flagged->expected[d].weight / expected.weight;
  }
  development.levels = TrackLevel(counts, development.dispersion);
}

std::optional<MissingBasis> Forecaster::WhyMissing() const {
  const auto because = [](std::string reason, std::optional<Time> expected = {}) {
    return MissingBasis{Basis::kEstimated, std::move(reason), expected};
  };
  if (spec_->sources.empty()) return because("The monitor has no `labels`.");
  if (!spec_->delay_curve.empty()) {
    // Scores that are probabilities tell how much fraud to expect until labels do.
    if (spec_->scale != Scale::kRaw || (!curves_.empty() && ReportsOf(curves_[kPositives]) > 0))
      return std::nullopt;
    return because(
        "Raw scores do not tell how much fraud to expect, and none has been reported yet.");
  }
  if (curves_.empty()) return because("No event has been scored lately.");
  const Time ready =
      FloorTo(all_.cohorts[0].scored.start + spec_->FinalAge() / kLeastHistoryDivisor,
              std::chrono::hours(1));
  if (history_->Clock() < ready) {
    return because(
        "Delays are learned once history is a third as long as labels may take. A `delay_curve` "
        "gives figures now.",
        ready);
  }
  for (const ByGroup<DelayCurve>& curves : curves_) {
    if (ReportsOf(curves) < kLeastReports)
      return because("It takes 30 labels of each class that is reported to learn their delays.");
    for (const DelayCurve& curve : curves) {
      if (curve.reports < kLeastReports || curve.assumed <= kMostAssumed) continue;
      return because("Most labels seem to come at ages that no event has reached yet.",
                     all_.cohorts[0].scored.start + spec_->FinalAge());
    }
  }
  const Duration longest = spec_->QualityWindowsByLength().back().length;
  if (ShareDue(all_, history_->Clock() - longest) < kLeastShareDue) {
    return because(
        "Even the longest window has had almost none of its labels yet. A longer window or a "
        "`delay_curve` gives figures.");
  }
  return std::nullopt;
}

Excerpt Forecaster::Take(SegmentId segment, Span span) const {
  Excerpt excerpt = history_->Take(segment, span);
  excerpt.effects = Effects();
  return excerpt;
}

std::vector<DelayReport> Forecaster::Delays() const {
  using std::chrono::hours;
  using std::chrono::minutes;
  static constexpr std::array<Duration, 20> kAges = {
      minutes(1), minutes(10), hours(1),   hours(3),   hours(6),   hours(12), kDay,
      2 * kDay,   3 * kDay,    7 * kDay,   14 * kDay,  21 * kDay,  30 * kDay, 45 * kDay,
      60 * kDay,  90 * kDay,   120 * kDay, 180 * kDay, 365 * kDay, 730 * kDay};
  std::vector<DelayReport> reports;
  for (size_t of_class = 0; of_class < curves_.size() && !missing_; ++of_class) {
    for (const size_t group : {kUnflagged, kFlagged}) {
      const DelayCurve& curve = curves_[of_class][group];
      if (curve.reports == 0 && spec_->delay_curve.empty()) continue;
      DelayReport& report = reports.emplace_back(
          DelayReport{of_class == kPositives, group == kFlagged, curve.reports, curve.assumed,
                      curve.ByAge(spec_->horizon) - curve.ByAge(spec_->FinalAge())});
      for (const Duration age : kAges) {
        if (age < spec_->FinalAge()) report.shares.emplace_back(age, curve.ByAge(age));
      }
      report.shares.emplace_back(spec_->FinalAge(), 1);
    }
  }
  return reports;
}

}  // namespace cutoffd
