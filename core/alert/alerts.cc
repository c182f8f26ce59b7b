#include "core/alert/alerts.h"

#include <algorithm>
#include <bit>

#include "core/report/audit.h"
#include "core/state/archive.h"

// Counting, stepping and storing. judging.cc has what a step does.
namespace cutoffd {
namespace {

using std::chrono::hours;

constexpr std::string_view kDetectorsRecord = "detectors";
constexpr std::string_view kStepsRecord = "steps";
// A score that comes later than this is a backfill, and says nothing of the present.
constexpr Duration kLatestScore = kDay;
// If the clock is held while other partitions run far ahead, judging goes on without it.
constexpr size_t kMaxWaitingSteps = 30 * kTicksPerDay;
// After this much silence, more of it changes nothing, and is passed over.
constexpr size_t kLongestSilence = 35 * kTicksPerDay;
// Quality is looked at daily, since each look is a chance of a false alarm, but hourly at first.
constexpr Duration kHourlyLooksFor = 2 * kDay;

}  // namespace

Alerts::Alerts(const StateRecords& stored) {
  if (const auto record = stored.find(kDetectorsRecord); record != stored.end()) {
    ByteReader in(record->second);
    Restore(in, Detectors());
  }
  if (const auto record = stored.find(kStepsRecord); record != stored.end()) {
    ByteReader in(record->second);
    Restore(in, Counting());
  }
}

void Alerts::Save(StateChanges& changes) {
  const auto put = [&](std::string_view name, auto members) {
    StateChange& change = changes[std::string(name)] = {StateChange::Kind::kPut, {}};
    ByteWriter out(change.bytes);
    Archive(out, members);
  };
  put(kStepsRecord, Counting());
  if (!std::exchange(saved_, true)) put(kDetectorsRecord, Detectors());
}

void Alerts::Configure(const MonitorSpec& spec) {
  // After a reload, a new floor or cost should not wait for midnight.
  if (std::exchange(spec_, &spec) != nullptr) looked_at_ = {};
  saved_ = false;
  const Time now = cursor_.value_or(Time());
  std::vector<std::string> names;
  bool changed = false;
  for (const PointSpec& point : spec.points) {
    names.push_back(point.name);
    const std::string threshold = Text(Describe(point.threshold));
    const auto [known, added] = points_.try_emplace(point.name, PointState{.threshold = threshold});
    if (std::exchange(known->second.threshold, threshold) == threshold) continue;
    Relearn(point.name, now, /*accept_versions=*/false);
    looked_at_ = {};
    changed = true;
  }
  if (std::exchange(point_names_, names) != names || changed) {
    for (auto& [start, counts] : steps_) counts.mixed = true;
  }
  const auto removed = [&](const std::string& point) {
    return std::ranges::count(names, point) == 0;
  };
  std::erase_if(points_, [&](const auto& point) { return removed(point.first); });
  episodes_.Retire(
      [&](const AlertKey& key) {
        const std::string field = key.segment.substr(0, key.segment.find('='));
        return !spec.Watches(key.alert, key.point) ||
               (key.segment != kAllSegmentName &&
                std::ranges::count(spec.segment_fields, field) == 0);
      },
      now);
  // Every alert of `all` is listed from the start, so that its series begins at 0.
  for (size_t alert = 0; alert < kAlertNames.size(); ++alert) {
    for (size_t tier = 0; tier <= names.size(); ++tier) {
      const AlertKey key{.alert = static_cast<Alert>(alert),
                         .point = tier < names.size() ? names[tier] : ""};
      if (key.alert != Alert::kThresholdStale && spec.Watches(key.alert, key.point))
        episodes_.Watch(key);
    }
  }
}

StepCounts* Alerts::StepAt(Time time, Duration latest) {
  if (current_.second != nullptr && time >= current_.first && time < current_.first + kTick)
    return current_.second;
  if (cursor_ && *cursor_ - time > latest) return nullptr;
  const Time start = std::max(FloorTo(time, kTick), cursor_.value_or(Time()));
  current_ = {start, &steps_[start]};
  return current_.second;
}

void Alerts::CountScore(const Scored& scored) {
  StepCounts* step = StepAt(scored.time, kLatestScore);
  if (step == nullptr) return;
  const auto count = [&](SegmentId id) {
    if (id >= step->segments.size()) step->segments.resize(id + 1);
    SegmentCounts& counts = step->segments[id];
    ++counts.events;
    for (unsigned tiers = scored.verdict.flagged; tiers != 0; tiers &= tiers - 1) {
      ++counts.flagged[std::countr_zero(tiers)];
    }
  };
  count(kAllSegment);
  for (const SegmentId id : scored.segments) count(id);
  if (const std::optional<size_t> band = drift_.BandOf(scored.bin)) ++step->bands[*band];
}

void Alerts::CountLabel(SourceId source, Time time, const LabelCounts& counts) {
  // However old their dates, labels that arrive show that their source is alive.
  std::vector<LabelCounts>& sources = StepAt(time, Duration::max())->sources;
  if (source >= sources.size()) sources.resize(source + 1);
  sources[source] = {sources[source].labels + counts.labels,
                     sources[source].matched + counts.matched};
}

void Alerts::CountRejection(std::optional<Time> time, bool is_label) {
  if (!time) time = current_.second != nullptr ? current_.first : cursor_;
  StepCounts* step = time ? StepAt(*time, kLatestScore) : nullptr;
  if (step != nullptr) ++step->rejected.at(is_label ? 1 : 0);
}

TickTime Alerts::MomentAt(Time start) const {
  const AlertSpec& alerts = spec_->alerts;
  const auto within = [&](const Span& period) {
    return start >= period.start && start < period.end;
  };
  const auto local_hours = (start + alerts.utc_offset(start)).time_since_epoch() / hours(1);
  return {.end = start + kTick,
          .slot = static_cast<size_t>(local_hours + kHoursPerWeek) % kHoursPerWeek,
          .special = std::ranges::any_of(alerts.special_periods, within),
          .blind = start < blind_until_};
}

void Alerts::Advance(History& history, const Sources& sources, Time limit) {
  const Time clock = FloorTo(std::min(history.Clock(), limit), kTick);
  const bool due =
      !steps_.empty() && (steps_.begin()->first < clock || steps_.size() > kMaxWaitingSteps);
  if (!cursor_ && !due) return;
  // The clock goes back only to leave a wall clock that was wrong.
  Time& cursor = *(cursor_ = cursor_ ? *cursor_ : steps_.begin()->first);
  if (cursor > history.Clock() + kMaxClockSkew && steps_.size() < kMaxWaitingSteps / 2) {
    cursor = looked_at_ = FloorTo(history.Clock(), kTick);
  }

  std::vector<SegmentName> segments;
  while (cursor < clock || steps_.size() > kMaxWaitingSteps) {
    if (empty_steps_ > kLongestSilence) {
      cursor =
          std::max(cursor, std::min(clock - kTick, steps_.empty() ? clock : steps_.begin()->first));
    }
    if (segments.empty()) segments = history.SegmentTable().List();
    const auto step = steps_.extract(cursor);
    current_ = {};
    saved_ = false;
    empty_steps_ = step ? 0 : empty_steps_ + 1;
    JudgeStep(MomentAt(cursor), step ? step.mapped() : StepCounts(), segments, sources);
    cursor += kTick;
  }

  const bool unhealthy =
      episodes_.IsFiring({Alert::kLabelsStalled}) || episodes_.IsFiring({Alert::kLabelsUnmatched});
  history.SetLabelsUnhealthy(unhealthy);
  const Time look = FloorTo(clock, first_ && clock - *first_ < kHourlyLooksFor ? hours(1) : kDay);
  if (look <= looked_at_ || unhealthy || spec_->sources.empty()) return;
  const bool early = looked_at_ == Time();
  looked_at_ = look;
  saved_ = false;
  JudgeQuality(history, early ? clock : look);
}

std::optional<RateBand> Alerts::Band(const std::string& segment, const std::string& point,
                                     Duration length) const {
  const PointState& state = points_.at(point);
  const auto rate = state.rates.find(segment);
  return rate == state.rates.end() ? std::nullopt
                                   : rate->second.Band(length, SensitivityFor(segment, state));
}

FlaggedHours Alerts::Hours(const std::string& segment) const {
  FlaggedHours hours;
  for (const auto& [point, state] : points_) {
    const auto rate = state.rates.find(segment);
    if (rate != state.rates.end())
      hours[point] = rate->second.Hours(SensitivityFor(segment, state));
  }
  return hours;
}

}  // namespace cutoffd
