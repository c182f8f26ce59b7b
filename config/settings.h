#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/field_path.h"
#include "core/model/spec.h"

// A validated config. The initial values here are the defaults; reference.yaml explains each.
namespace cutoffd {

// Holds when the field has one of the values, which are in lower case.
struct Condition {
  FieldPath field;
  std::vector<std::string> values;
};

enum class Format : uint8_t { kJson, kAvro, kProtobuf };

[[nodiscard]] constexpr std::string_view Name(Format format) {
  constexpr std::array<std::string_view, 3> kNames = {"json", "avro", "protobuf"};
  return kNames.at(static_cast<size_t>(format));
}

// How a topic's records are written.
struct Encoding {
  Format format = Format::kJson;
  std::string schema_file;  // Without one, schemas come from the registry.
  std::string message;      // Of a .proto file. Empty for its first.

  bool operator==(const Encoding&) const = default;
};

// What scores and labels have in common.
struct StreamSettings {
  std::string topic;  // May be empty in a config without `kafka`.
  Encoding encoding;
  std::vector<Condition> where;
  FieldPath id = FieldPath::Named("id");
  FieldPath timestamp = FieldPath::Named("timestamp");
};

struct ScoreSettings {
  StreamSettings stream;
  FieldPath score = FieldPath::Named("score");
  std::optional<FieldPath> amount;
  std::optional<FieldPath> weight;
  std::optional<FieldPath> version;
  // For each point, the field that its threshold goes by or is carried in, if there is one.
  std::vector<std::optional<FieldPath>> threshold_fields;
  std::vector<FieldPath> segments;  // One for each of the spec's segment fields.
  double lowest = 0;
  double highest = 1;
  std::optional<double> blocked_from;
  std::optional<Condition> blocked_when;
};

struct SourceSettings {
  StreamSettings stream;
  FieldPath label = FieldPath::Named("label");
  std::optional<bool> every_record_positive;

  // Whether, in one topic or file with these scores, each of them would pass for one of its labels.
  [[nodiscard]] bool LabelsEveryScore(const ScoreSettings& scores) const {
    return every_record_positive && stream.where.empty() && stream.id.text == scores.stream.id.text;
  }
};

struct MonitorSettings {
  MonitorSpec spec;
  ScoreSettings scores;
  std::vector<SourceSettings> sources;  // One for each of the spec's sources.
  std::string timezone = "UTC";
  std::string location;  // As in "cutoffd.yaml:12", for faults that are found later.

  // That of the scores, and then each source's.
  [[nodiscard]] std::vector<const StreamSettings*> Streams() const {
    std::vector<const StreamSettings*> streams{&scores.stream};
    for (const SourceSettings& source : sources) streams.push_back(&source.stream);
    return streams;
  }
};

struct KafkaProperty {
  std::string name;
  std::string value;
  std::string written;  // Before variables were expanded, and so fit to be shown.
  std::string location;
};

struct RegistrySettings {
  std::string url;  // Empty if there is none. It may hold a password.
  std::string username;
  std::string password;
  std::string token_file;
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
};

struct KafkaSettings {
  std::string brokers;  // Separated by commas.
  std::string group_id = "cutoffd";
  std::vector<KafkaProperty> properties;
  std::string oauth_token_file;
  RegistrySettings registry;
};

struct StateSettings {
  std::string dir;
  Duration checkpoint_interval = std::chrono::seconds(30);
};

struct Address {
  std::string host = "127.0.0.1";
  uint16_t port = 19707;

  // "HOST:PORT", "[IPV6]:PORT", or ":PORT" for every interface.
  [[nodiscard]] static std::optional<Address> Parse(std::string_view text);
  bool operator==(const Address&) const = default;
};

struct AccessSettings {
  std::string certificate_file;  // With the key, for TLS.
  std::string key_file;
  std::string bearer_token_file;
  std::string username;  // With the password, for basic authentication.
  std::string password_file;
};

struct Settings {
  std::optional<KafkaSettings> kafka;
  std::optional<StateSettings> state;
  Address listen;
  AccessSettings access;
  std::vector<MonitorSettings> monitors;
};

}  // namespace cutoffd
