#include <algorithm>
#include <set>

#include "core/alert/alerts.h"
#include "core/alert/quality_detectors.h"

// Which detector sees what.
namespace cutoffd {
namespace {

// A segment that has been idle for this long has gone, and its alert ends.
constexpr size_t kIdleStepsToEnd = 3 * kTicksPerDay;

// Segments are many, and page nobody, so they fire only for a larger change.
constexpr double kSegmentRatioPower = 1.5;

Part FlaggedOf(const SegmentCounts& counts, size_t tier) {
  return {static_cast<double>(counts.flagged.at(tier)), static_cast<double>(counts.events)};
}

}  // namespace

void Alerts::Note(const AlertKey& key, const Finding& finding, Time time) {
  if (spec_->Watches(key.alert, key.point)) episodes_.Update(key, finding, time);
}

void Alerts::End(Alert alert, const std::string& point, Time time) {
  for (const auto& [key, state] : episodes_.Statuses()) {
    if (key.alert == alert && key.point == point)
      episodes_.Update(key, Finding::CalmIf(true), time);
  }
}

FlaggedRateShift::Sensitivity Alerts::SensitivityFor(const std::string& segment,
                                                     const PointState& point) const {
  const double ratio = spec_->alerts.rate_ratio;
  const auto points = static_cast<double>(points_.size());
  if (segment == kAllSegmentName) return {ratio, points};
  return {std::pow(ratio, kSegmentRatioPower), points * static_cast<double>(point.rates.size())};
}

void Alerts::Relearn(const std::string& point, Time time, bool accept_versions) {
  PointState& state = points_.at(point);
  for (auto& [segment, rate] : state.rates) rate.Relearn();
  state.versions.Relearn(accept_versions);
  quality_.Relearn(point);
  End(Alert::kFlaggedRateShift, point, time);
  End(Alert::kThresholdStale, point, time);
}

void Alerts::RelearnAll(Time time) {
  for (const auto& [point, state] : points_) Relearn(point, time, /*accept_versions=*/true);
  stalled_.Relearn();
  quality_.Relearn();
  outcomes_.Relearn();
  drift_.Relearn();
  for (auto& [name, source] : sources_) source.unmatched = {};
  for (const Alert alert : {Alert::kScoresStalled, Alert::kScoreDrift, Alert::kQualityDrop,
                            Alert::kOutcomeDrift, Alert::kLabelsUnmatched}) {
    End(alert, "", time);
  }
}

void Alerts::JudgeStep(const TickTime& moment, const StepCounts& counts,
                       std::span<const SegmentName> segments, const Sources& sources) {
  const AlertSpec& alerts = spec_->alerts;
  if (alerts.baseline_from && *alerts.baseline_from < moment.end &&
      std::exchange(accepted_from_, alerts.baseline_from) != alerts.baseline_from) {
    RelearnAll(moment.end);
  }
  Note({Alert::kRecordsRejected}, rejected_.Step(counts, alerts.rejected_share), moment.end);
  const int64_t scores = counts.Of(kAllSegment).events;
  if (!first_ && scores == 0) return;
  first_ = first_.value_or(moment.end);

  // Records that came but were rejected have an alert of their own.
  const auto arrived = static_cast<double>(scores + counts.rejected[0]);
  Note({Alert::kScoresStalled}, stalled_.Step(moment, arrived, alerts.stalled_share), moment.end);
  if (const auto finding = drift_.Step(moment, counts, alerts.psi))
    Note({Alert::kScoreDrift}, *finding, moment.end);
  for (size_t tier = 0; tier < spec_->points.size() && !counts.mixed; ++tier) {
    JudgePoint(moment, counts, segments, tier);
  }
  JudgeSources(moment, counts, sources);
}

void Alerts::JudgePoint(const TickTime& moment, const StepCounts& counts,
                        std::span<const SegmentName> segments, size_t tier) {
  const PointSpec& point = spec_->points[tier];
  PointState& state = points_.at(point.name);
  const auto retire = [&](const AlertKey& gone) {
    episodes_.Retire([&](const AlertKey& key) { return key == gone; }, moment.end);
  };
  std::vector<ThresholdStale::Traffic> versions;
  for (const SegmentName& segment : segments) {
    const Part flagged = FlaggedOf(counts.Of(segment.id), tier);
    // A version has no baseline of its own, which would start afresh with each.
    if (segment.field == kVersionField) {
      if (flagged.whole > 0 && IsOwnValue(segment.value))
        versions.push_back({segment.value, flagged});
      continue;
    }
    const AlertKey key{Alert::kFlaggedRateShift, segment.Text(), point.name};
    if (flagged.whole == 0 && !state.rates.contains(key.segment)) continue;
    FlaggedRateShift& rate = state.rates[key.segment];
    const Finding finding = rate.Step(moment, flagged, SensitivityFor(key.segment, state));
    if (segment.id == kAllSegment || rate.IdleSteps() < kIdleStepsToEnd) {
      Note(key, finding, moment.end);
    } else if (rate.IdleSteps() == kIdleStepsToEnd) {
      retire(key);
    }
  }

  if (moment.end == FloorTo(moment.end, kDay)) {
    // A baseline lasts as long as its segment's events.
    std::set<std::string> names;
    for (const SegmentName& segment : segments) names.insert(segment.Text());
    std::erase_if(state.rates, [&](const auto& rate) { return !names.contains(rate.first); });
    episodes_.Retire([&](const AlertKey& key) { return !names.contains(key.segment); }, moment.end);
  }

  const FlaggedRateShift& all = state.rates[std::string(kAllSegmentName)];
  for (const auto& [version, finding] : state.versions.Step(
           moment.end, std::move(versions), all.Expected(), point, spec_->alerts.version_ratio)) {
    const AlertKey key{Alert::kThresholdStale, VersionSegment(version), point.name};
    finding ? Note(key, *finding, moment.end) : retire(key);
  }
}

void Alerts::JudgeSources(const TickTime& moment, const StepCounts& counts,
                          const Sources& sources) {
  const bool long_enough = moment.end - first_.value() >= spec_->FinalAge();
  Finding stalled;
  Finding unmatched;
  for (size_t place = 0; place < spec_->sources.size(); ++place) {
    const SourceSpec& source = spec_->sources[place];
    SourceState& state = sources_[source.name];
    const LabelCounts labels = counts.OfSource(sources.IdAt(place));
    stalled |= state.stalled.Step(moment, counts.Of(kAllSegment).events > 0, labels.labels > 0,
                                  source, spec_->alerts.quiet);
    unmatched |= state.unmatched.Step(labels, source, long_enough, spec_->alerts.matched_share);
  }
  Note({Alert::kLabelsStalled}, stalled, moment.end);
  Note({Alert::kLabelsUnmatched}, unmatched, moment.end);
}

void Alerts::JudgeQuality(History& history, Time time) {
  history.Pack();
  QualityView view(*spec_, history);
  const auto judge = [&](const AlertKey& key, const auto& find) {
    if (spec_->Watches(key.alert, key.point)) episodes_.Update(key, find(), time);
  };
  judge({Alert::kScoresInverted},
        [&] { return ScoresInverted(view.Freshest(), spec_->alerts.inverted_roc_auc); });
  judge({Alert::kQualityDrop},
        [&] { return quality_.Look(view, *spec_, episodes_.IsFiring({Alert::kQualityDrop})); });
  if (outcomes_.IsDue(*spec_, time)) {
    judge({Alert::kOutcomeDrift},
          [&] { return outcomes_.Look(Forecaster(*spec_, history).OfAll(), *spec_, time); });
  }
  for (size_t tier = 0; tier < spec_->points.size(); ++tier) {
    const std::string& point = spec_->points[tier].name;
    judge({.alert = Alert::kThresholdDrift, .point = point},
          [&] { return ThresholdDrift(view.Longest(), *spec_, tier); });
    judge({.alert = Alert::kTargetUnreachable, .point = point},
          [&] { return TargetUnreachable(view.Longest(), *spec_, tier); });
  }
}

}  // namespace cutoffd
