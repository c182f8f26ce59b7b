#include "daemon/decode/event_decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/timestamp.h"
#include "core/model/attributes.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

using Kind = FieldTable::Kind;
using Need = FieldTable::Need;

int64_t FixedPoint(double number, int64_t unit) {
  return std::llround(number * static_cast<double>(unit));
}

void AppendSegmentValue(const FieldValue& field, std::string& out) {
  TextBuffer buffer;
  const std::string_view value =
      field.IsMissing() || field.IsNested() ? kMissingValue : field.AsText(buffer);
  if (IsPlain(value)) {
    AttributeWriter(out).AddText(value);
  } else {
    AttributeWriter(out).AddText(Printable(value));
  }
}

}  // namespace

Roles Roles::OfTopic(const MonitorSettings& monitor, const std::string& topic) {
  Roles roles{.scores = monitor.scores.stream.topic == topic};
  for (size_t place = 0; place < monitor.sources.size(); ++place) {
    if (monitor.sources[place].stream.topic == topic) roles.sources.push_back(place);
  }
  return roles;
}

bool EventDecoder::FieldCondition::Holds(const Record& record) const {
  return IsAmong(field.In(record), values);
}

bool EventDecoder::StreamFields::Admits(const Record& record) const {
  return std::ranges::all_of(where, [&](const FieldCondition& test) { return test.Holds(record); });
}

EventDecoder::EventDecoder(const MonitorSettings& monitor, const Roles& roles, Origin origin,
                           FieldTable& fields)
    : origin_(origin), zone_(ZoneNamed(monitor.timezone)) {
  const auto field = [&](const FieldPath& path, Need need, Kind kind = Kind::kText) {
    return Field{fields.Add(path, need, kind), path.text};
  };
  const auto stream = [&](const StreamSettings& settings, Need need, Need timestamp) {
    StreamFields made{.id = field(settings.id, need, Kind::kId),
                      .timestamp = field(settings.timestamp, timestamp, Kind::kTime)};
    for (const auto& [path, values] : settings.where) {
      made.where.push_back({field(path, need), values});
    }
    return made;
  };

  if (roles.scores) {
    const ScoreSettings& settings = monitor.scores;
    ScoreFields& scores = scores_.emplace(
        ScoreFields{.stream = stream(settings.stream, Need::kRequired, Need::kRequired),
                    .score = field(settings.score, Need::kRequired, Kind::kNumber),
                    .blocked_from = settings.blocked_from,
                    .range = {settings.lowest, settings.highest}});
    if (settings.amount) scores.amount = field(*settings.amount, Need::kExpected, Kind::kNumber);
    if (settings.weight)
      scores.weight = field(*settings.weight, Need::kExpected, Kind::kOptionalNumber);
    for (const FieldPath& path : settings.segments) {
      scores.segments.push_back(field(path, Need::kExpected));
    }
    for (size_t tier = 0; tier < monitor.spec.points.size(); ++tier) {
      const Threshold& threshold = monitor.spec.points[tier].threshold;
      const Kind kind =
          threshold.kind == Threshold::Kind::kCarried ? Kind::kOptionalNumber : Kind::kText;
      if (const std::optional<FieldPath>& path = settings.threshold_fields[tier])
        scores.threshold_fields.push_back({threshold, field(*path, Need::kExpected, kind)});
    }
    if (const auto& when = settings.blocked_when) {
      scores.blocked_when = FieldCondition{field(when->field, Need::kRequired), when->values};
    }
  }
  const Need need = roles.scores ? Need::kExpected : Need::kRequired;
  for (const size_t place : roles.sources) {
    const SourceSettings& settings = monitor.sources[place];
    const bool renamed = settings.stream.timestamp.text != StreamSettings().timestamp.text;
    LabelFields& source = sources_.emplace_back(LabelFields{
        .stream = stream(settings.stream, need, renamed ? Need::kExpected : Need::kOptional),
        .every_record_positive = settings.every_record_positive.value_or(false),
        .spec = monitor.spec.sources[place],
        .place = static_cast<uint8_t>(place)});
    if (!settings.every_record_positive) source.label = field(settings.label, need);
    if (!roles.scores) continue;
    const auto slot = [](const FieldCondition& test) { return test.field.slot; };
    source.exclusive = std::ranges::find_first_of(source.stream.where, scores_->stream.where, {},
                                                  slot, slot) != source.stream.where.end();
    if (settings.LabelsEveryScore(monitor.scores)) {
      throw UsageError(fmt::format(
          "{}: the label source '{}' has `every_record`, and nothing tells its records from the "
          "scores beside them; give it its own file with --labels, or a `where`",
          monitor.location, source.spec.name));
    }
  }
}

const Decoded& EventDecoder::Decode(const Record& record) {
  decoded_.events.clear();
  decoded_.attributes.clear();
  decoded_.fault.reset();

  const bool has_score = scores_ && !scores_->score.In(record).IsMissing();
  const bool scores_admit = scores_ && scores_->stream.Admits(record);
  if (has_score && scores_admit) DecodeScore(*scores_, record);

  // A record that is neither a score nor a label is at fault, if it was meant to be one.
  bool has_label = false;
  const LabelFields* missing_label = nullptr;
  for (const LabelFields& source : sources_) {
    const bool filters = !source.stream.where.empty();
    const bool admits = source.stream.Admits(record);
    const bool by_id = !scores_ || (!has_score && !source.stream.id.In(record).IsMissing());
    const bool labeled =
        source.label ? !source.label->In(record).IsMissing() : admits && (filters || by_id);
    if (labeled && admits) DecodeLabel(source, record);
    has_label = has_label || (labeled && (admits || !source.exclusive));
    const bool meant =
        admits && (filters || !scores_) && (!has_score || (source.exclusive && !scores_admit));
    if (source.label && meant) missing_label = &source;
  }

  if (has_label || (has_score && missing_label == nullptr)) return decoded_;
  if (missing_label != nullptr) {
    Refuse(Rejection::kBadLabel, missing_label->label.value(), missing_label->stream, record);
  } else if (scores_admit) {
    Refuse(Rejection::kBadScore, scores_->score, scores_->stream, record);
  }
  return decoded_;
}

bool EventDecoder::Refuse(Rejection reason, const Field& field, const StreamFields& stream,
                          const Record& record) {
  if (decoded_.fault) return false;
  const std::optional<Time> time = stream.timestamp.In(record).AsTime(zone_);
  decoded_.fault = {reason, field.name, field.In(record).AsText(fault_text_),
                    time ? time : record.kafka_time, !scores_ || &stream != &scores_->stream};
  return false;
}

bool EventDecoder::ReadId(const StreamFields& stream, const Record& record, Event& event) {
  const FieldValue& id = stream.id.In(record);
  if (id.IsMissing() || id.IsNested())
    return Refuse(Rejection::kMissingId, stream.id, stream, record);
  TextBuffer buffer;
  event.key = Key::Of(id.AsText(buffer));
  return true;
}

bool EventDecoder::ReadTime(const StreamFields& stream, const Record& record,
                            std::optional<Time> otherwise, Event& event) {
  const FieldValue& value = stream.timestamp.In(record);
  const std::optional<Time> time = value.IsMissing() ? otherwise : value.AsTime(zone_);
  if (!time) return Refuse(Rejection::kBadTimestamp, stream.timestamp, stream, record);
  event.time = *time;
  return true;
}

bool EventDecoder::ReadThresholdFields(const ScoreFields& scores, const Record& record) {
  AttributeWriter attributes(decoded_.attributes);
  for (const auto& [threshold, field] : scores.threshold_fields) {
    const FieldValue& value = field.In(record);
    if (threshold.kind == Threshold::Kind::kByValue) {
      TextBuffer buffer;
      attributes.AddText(value.AsText(buffer));
      continue;
    }
    const std::optional<double> carried = value.AsNumber();
    if (!carried && !(value.IsMissing() && threshold.standard))
      return Refuse(Rejection::kBadScore, field, scores.stream, record);
    attributes.AddNumber(carried);
  }
  return true;
}

void EventDecoder::DecodeScore(const ScoreFields& scores, const Record& record) {
  Event event;
  if (!ReadId(scores.stream, record, event)) return;
  const std::optional<double> score = ValidScore(scores.score.In(record), scores.range);
  if (!score) {
    Refuse(Rejection::kBadScore, scores.score, scores.stream, record);
    return;
  }
  event.score = *score;
  for (const Field& segment : scores.segments) {
    AppendSegmentValue(segment.In(record), decoded_.attributes);
  }
  if (!ReadThresholdFields(scores, record)) return;
  if (scores.weight) {
    const std::optional<double> weight = ValidWeight(scores.weight->In(record), kMaxWeight);
    if (!weight) {
      Refuse(Rejection::kBadWeight, *scores.weight, scores.stream, record);
      return;
    }
    event.weight = FixedPoint(*weight, kWeightUnit);
  }
  if (!ReadTime(scores.stream, record, record.kafka_time, event)) return;
  if (scores.amount) {
    const std::optional<double> amount = ValidAmount(scores.amount->In(record));
    event.has_amount = amount.has_value();
    event.amount = FixedPoint(amount.value_or(0), kAmountUnit);
  }
  event.blockable = (scores.blocked_from && *score >= *scores.blocked_from) ||
                    (scores.blocked_when && scores.blocked_when->Holds(record));
  decoded_.events.push_back(event);
}

void EventDecoder::DecodeLabel(const LabelFields& source, const Record& record) {
  Event event{.source = source.place};
  if (!ReadId(source.stream, record, event)) return;
  const std::optional<bool> positive = source.label
                                           ? ValidLabel(source.label->In(record), source.spec)
                                           : source.every_record_positive;
  if (!positive) {
    Refuse(Rejection::kBadLabel, source.label.value(), source.stream, record);
    return;
  }
  event.kind = *positive ? Event::Kind::kPositive : Event::Kind::kNegative;

  std::optional<Time> otherwise = record.kafka_time;
  if (origin_ == Origin::kFile) {
    const Event* beside = decoded_.events.empty() ? nullptr : decoded_.events.data();
    const bool own_score = beside != nullptr && beside->IsScore() && beside->key == event.key;
    otherwise = own_score ? beside->time : kUndated;
  }
  if (ReadTime(source.stream, record, otherwise, event)) decoded_.events.push_back(event);
}

}  // namespace cutoffd
