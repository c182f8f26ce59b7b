#include "core/alert/alerts.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/alert/detector_table.h"
#include "core/state/tagged.h"

namespace cutoffd {
namespace {

constexpr std::string_view kRecord = "alerts";
// Quality is looked at daily, since each look is a chance of a false alarm, but hourly at first.
constexpr Duration kHourlyLooksFor = 2 * kDay;

AlertKey KeyOf(const DetectorType& type, const std::string& point = "") {
  return {.alert = std::string(type.name), .point = point};
}

}  // namespace

Alerts::Alerts(const StateRecords& stored) : detectors_(stored) {
  LoadRecord(stored, kRecord, *this);
}

void Alerts::Save(StateChanges& changes) {
  if (!std::exchange(saved_, true)) SaveRecord(changes, kRecord, *this);
  detectors_.Save(changes);
}

void Alerts::Fields(FieldVisitor& field) {
  field(1, "episodes", episodes_);
  field(2, "first_score", first_score_);
  field(3, "looked_at", looked_at_);
  field(4, "fraud_clustering", fraud_clustering_);
}

bool Alerts::Watches(const DetectorType& type, const std::string& point) const {
  const bool needs_labels = type.cadence == Cadence::kLook || type.scope == Scope::kLabelSource;
  if (spec_->alerts.disabled.contains(type.name) || (needs_labels && spec_->sources.empty()))
    return false;
  if (!type.IsPerPoint()) return point.empty();
  const auto own = std::ranges::find(spec_->points, point, &PointSpec::name);
  return own != spec_->points.end() && (type.applies_to == nullptr || type.applies_to(*own));
}

void Alerts::Configure(const MonitorSpec& spec, std::span<const std::string> new_thresholds,
                       Time now) {
  // After a reload, a new floor or cost should not wait for midnight.
  if (std::exchange(spec_, &spec) != nullptr || !new_thresholds.empty()) looked_at_ = {};
  saved_ = false;
  for (const std::string& point : new_thresholds) {
    detectors_.UseEach([&](const DetectorSet::Id& id, Detector& detector) {
      if (id.point.empty() || id.point == point) detector.NoteNewThreshold(point);
    });
    EndEpisodes(point, now);
  }

  detectors_.EraseIf([&](const DetectorSet::Id& id) {
    return !id.point.empty() && std::ranges::count(spec.points, id.point, &PointSpec::name) == 0;
  });
  episodes_.Retire(
      [&](const AlertKey& key) {
        const std::string field = key.segment.substr(0, key.segment.find('='));
        return !Watches(*FindDetectorType(key.alert), key.point) ||
               (key.segment != kAllSegmentName &&
                std::ranges::count(spec.segment_fields, field) == 0);
      },
      now);

  // Every alert of `all` is listed from the start, so that its series begins at 0.
  for (const DetectorType& type : DetectorTypes()) {
    if (type.scope == Scope::kPointsVersions) continue;
    if (Watches(type, "")) episodes_.Watch(KeyOf(type));
    for (const PointSpec& point : spec.points) {
      if (Watches(type, point.name)) episodes_.Watch(KeyOf(type, point.name));
    }
  }
}

void Alerts::JudgeTick(const Tick& tick, const History& history, const Volume& volume,
                       std::span<const SegmentName> segments) {
  saved_ = false;
  const Time now = tick.time.end;
  if (tick.starts_baseline) {
    detectors_.UseEach([](const auto&, Detector& detector) { detector.AcceptNewBaseline(); });
    EndEpisodes("", now);
  }
  if (!first_score_ && tick.counts.Scores() > 0) first_score_ = now;
  DetectorInput input{.spec = *spec_,
                      .alerts = *this,
                      .history = history,
                      .now = now,
                      .tick = &tick,
                      .volume = &volume,
                      .segments = segments,
                      .age = now - first_score_.value_or(now)};
  Run(Cadence::kEveryTick, input);
  if (first_score_) Run(Cadence::kEveryTickFromFirstScore, input);
  if (tick.time.EndsDay()) ForgetOtherSegments(segments, now);
}

Time Alerts::LookTime(Time now) const {
  return FloorTo(now, first_score_ && now - *first_score_ < kHourlyLooksFor ? kHour : kDay);
}

bool Alerts::IsLookDue(Time now) const {
  return LookTime(now) > looked_at_ && !spec_->sources.empty() && !AreLabelsUnhealthy();
}

void Alerts::Look(const History& history, Time now) {
  saved_ = false;
  const bool out_of_turn = std::exchange(looked_at_, LookTime(now)) == Time();
  QualityView quality(*spec_, history);
  fraud_clustering_ = quality.GetForecaster().Effects().positives;
  DetectorInput input{.spec = *spec_,
                      .alerts = *this,
                      .history = history,
                      .now = out_of_turn ? now : looked_at_,
                      .quality = &quality};
  Run(Cadence::kLook, input);
}

void Alerts::Run(Cadence cadence, DetectorInput& input) {
  const auto for_each_type = [&](Scope scope, const auto& run) {
    for (const DetectorType& type : DetectorTypes()) {
      if (type.cadence == cadence && type.scope == scope) (this->*run)(type, input);
    }
  };
  input.subject = {};
  for_each_type(Scope::kMonitor, &Alerts::RunOne);
  const bool flags_are_mixed = input.tick != nullptr && input.tick->counts.points_changed;
  for (size_t tier = 0; tier < spec_->points.size() && !flags_are_mixed; ++tier) {
    input.subject = {.point = &spec_->points[tier], .tier = tier};
    for_each_type(Scope::kPointAndSegment, &Alerts::RunForSegments);
    for_each_type(Scope::kPointsVersions, &Alerts::RunOne);
    for_each_type(Scope::kPoint, &Alerts::RunOne);
  }
  for_each_type(Scope::kLabelSource, &Alerts::RunForSources);
}

void Alerts::RunOne(const DetectorType& type, const DetectorInput& input) {
  const Subject& subject = input.subject;
  const DetectorSet::Id id{&type, subject.point != nullptr ? subject.point->name : "",
                           subject.segment != nullptr ? subject.segment->Text() : ""};
  const bool watched = Watches(type, id.point);
  if (!watched && type.cadence == Cadence::kLook) return;
  for (const Finding& finding : detectors_.Use(id).Judge(input)) {
    AlertKey key = KeyOf(type, id.point);
    if (!id.subject.empty()) key.segment = id.subject;
    if (!finding.segment.empty()) key.segment = finding.segment;
    if (watched) episodes_.Update(key, finding, input.now);
  }
}

void Alerts::RunForSegments(const DetectorType& type, DetectorInput& input) {
  for (const SegmentName& segment : input.segments) {
    // A version has no baseline of its own, which would start afresh with each.
    if (segment.field == kVersionField) continue;
    input.subject.segment = &segment;
    if (segment.id == kAllSegment || input.tick->counts.Of(segment.id).events > 0 ||
        detectors_.Find({&type, input.subject.point->name, segment.Text()}) != nullptr) {
      RunOne(type, input);
    }
  }
  input.subject.segment = nullptr;
}

void Alerts::RunForSources(const DetectorType& type, DetectorInput& input) {
  Finding gravest;
  for (size_t place = 0; place < spec_->sources.size(); ++place) {
    const SourceSpec& source = spec_->sources[place];
    input.subject = {.source = &source, .source_id = input.history.SourceTable().IdAt(place)};
    for (Finding& finding : detectors_.Use({&type, "", source.name}).Judge(input))
      gravest |= std::move(finding);
  }
  if (Watches(type, "")) episodes_.Update(KeyOf(type), gravest, input.now);
}

void Alerts::EndEpisodes(const std::string& point, Time time) {
  for (const auto& [key, state] : episodes_.Statuses()) {
    if (FindDetectorType(key.alert)->has_baseline && (point.empty() || key.point == point))
      episodes_.Update(key, Finding::CalmIf(true), time);
  }
}

void Alerts::ForgetOtherSegments(std::span<const SegmentName> segments, Time time) {
  std::set<std::string> names;
  for (const SegmentName& segment : segments) names.insert(segment.Text());
  detectors_.EraseIf([&](const DetectorSet::Id& id) {
    return id.type->scope == Scope::kPointAndSegment && !names.contains(id.subject);
  });
  episodes_.Retire([&](const AlertKey& key) { return !names.contains(key.segment); }, time);
}

std::vector<AlertStatus> Alerts::Statuses() const {
  std::vector<AlertStatus> statuses = episodes_.Statuses();
  std::ranges::stable_sort(
      statuses, {}, [](const AlertStatus& status) { return FindDetectorType(status.key.alert); });
  return statuses;
}

bool Alerts::AreLabelsUnhealthy() const {
  return std::ranges::any_of(DetectorTypes(), [&](const DetectorType& type) {
    return type.makes_labels_unhealthy && episodes_.IsFiring(KeyOf(type));
  });
}

}  // namespace cutoffd
