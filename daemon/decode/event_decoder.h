#pragma once

#include <absl/time/time.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/settings.h"
#include "core/model/event.h"
#include "daemon/decode/record.h"
#include "daemon/decode/validator.h"

namespace cutoffd {

// The time of a label in a file that has neither a timestamp nor a score beside it.
inline constexpr Time kUndated = Time::min();

// What one record holds. A record that is both a score and a label may be good as only one.
struct Decoded {
  std::vector<Event> events;
  std::string attributes;      // Of the score.
  std::optional<Fault> fault;  // The first.

  [[nodiscard]] std::string_view AttributesOf(const Event& event) const {
    return event.IsScore() ? attributes : std::string_view();
  }
};

// What one topic or file carries for a monitor.
struct Roles {
  bool scores = false;
  std::vector<size_t> sources;  // Places in the config.

  [[nodiscard]] static Roles OfTopic(const MonitorSettings& monitor, const std::string& topic);
};

enum class Origin : uint8_t { kKafka, kFile };

// Turns the records of one topic or file into one monitor's events.
class EventDecoder {
 public:
  // Adds the fields that it reads to `fields`.
  EventDecoder(const MonitorSettings& monitor, const Roles& roles, Origin origin,
               FieldTable& fields);

  // The result lasts until the next call.
  [[nodiscard]] const Decoded& Decode(const Record& record);

 private:
  struct Field {
    FieldTable::Slot slot = 0;
    std::string name;

    [[nodiscard]] const FieldValue& In(const Record& record) const { return record.values[slot]; }
  };
  struct FieldCondition {
    Field field;
    std::vector<std::string> values;

    [[nodiscard]] bool Holds(const Record& record) const;
  };
  struct StreamFields {
    std::vector<FieldCondition> where;
    Field id;
    Field timestamp;

    [[nodiscard]] bool Admits(const Record& record) const;
  };
  // The field that a threshold goes by, or is carried in.
  struct ThresholdField {
    Threshold threshold;
    Field field;
  };
  struct ScoreFields {
    StreamFields stream;
    Field score;
    std::optional<Field> amount;
    std::optional<Field> weight;
    std::vector<Field> segments;
    std::vector<ThresholdField> threshold_fields;
    std::optional<FieldCondition> blocked_when;
    std::optional<double> blocked_from;
    ScoreRange range;
  };
  struct LabelFields {
    StreamFields stream;
    std::optional<Field> label;  // None if every record is of one class.
    bool every_record_positive = false;
    SourceSpec spec;
    uint8_t place = 0;
    bool exclusive = false;  // It and the scores filter on one field, which so tells them apart.
  };

  void DecodeScore(const ScoreFields& scores, const Record& record);
  void DecodeLabel(const LabelFields& source, const Record& record);
  // Each of these notes a fault if it returns false.
  bool ReadId(const StreamFields& stream, const Record& record, Event& event);
  bool ReadTime(const StreamFields& stream, const Record& record, std::optional<Time> otherwise,
                Event& event);
  bool ReadThresholdFields(const ScoreFields& scores, const Record& record);
  bool Refuse(Rejection reason, const Field& field, const StreamFields& stream,
              const Record& record);

  std::optional<ScoreFields> scores_;
  std::vector<LabelFields> sources_;
  Origin origin_;
  absl::TimeZone zone_;
  Decoded decoded_;
  TextBuffer fault_text_{};
};

}  // namespace cutoffd
