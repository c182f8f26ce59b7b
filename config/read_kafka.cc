#include <absl/strings/str_join.h>

#include <algorithm>
#include <array>

#include "config/read.h"
#include "config/section.h"
#include "config/values.h"

namespace cutoffd::config {
namespace {

// Changing any of these would lose records or count them twice.
constexpr std::array<std::string_view, 10> kOwnProperties = {"bootstrap.servers",
                                                             "metadata.broker.list",
                                                             "group.id",
                                                             "auto.offset.reset",
                                                             "enable.auto.commit",
                                                             "auto.commit.enable",
                                                             "offset.store.method",
                                                             "enable.auto.offset.store",
                                                             "enable.partition.eof",
                                                             "consume.callback.max.messages"};

std::vector<KafkaProperty> ReadProperties(const Node& node) {
  std::vector<KafkaProperty> properties;
  // These errors show neither the text nor the key, which may hold a password.
  constexpr std::string_view kForm = "expected a map, with `NAME: VALUE` for each property";
  if (node.kind == Node::Kind::kScalar) node.Fail(kForm);
  for (const Node& entry : Entries(node)) {
    if (entry.key.find_first_of(":= ") != std::string::npos) node.Fail(kForm);
    if (entry.kind != Node::Kind::kScalar) entry.FailExpecting("one value");
    const std::string name = entry.key.starts_with("topic.") ? entry.key.substr(6) : entry.key;
    if (std::ranges::find(kOwnProperties, name) != kOwnProperties.end()) {
      entry.Fail(
          "cutoffd sets this itself: it keeps its own offsets, starts from the earliest, and takes "
          "`kafka.brokers` and `kafka.group_id`; remove it");
    }
    properties.push_back({KeyText(entry), entry.text, entry.written, entry.Location()});
  }
  return properties;
}

RegistrySettings ReadRegistry(const Node& node) {
  RegistrySettings registry;
  // These errors do not show the value, which may be a secret.
  const auto read_url = [&](const Node& n) {
    registry.url = Text(n);
    if (!registry.url.starts_with("http://") && !registry.url.starts_with("https://"))
      n.Fail("expected a URL that begins with http:// or https://");
  };
  if (node.kind == Node::Kind::kScalar)
    node.Fail("expected a map, as in {url: \"https://registry:8081\"}");
  ReadSection(node, "schema_registry",
              {{"url", read_url, "where the registry is"},
               TextSetting("username", registry.username),
               TextSetting("password", registry.password),
               TextSetting("token_file", registry.token_file),
               TextSetting("ca_file", registry.ca_file),
               TextSetting("certificate_file", registry.certificate_file),
               TextSetting("key_file", registry.key_file)});
  return registry;
}

}  // namespace

KafkaSettings ReadKafka(const Node& node) {
  KafkaSettings kafka;
  const auto read_brokers = [&](const Node& brokers) {
    std::vector<std::string> list;
    for (const Node& broker : Items(brokers)) list.push_back(Text(broker));
    kafka.brokers = absl::StrJoin(list, ",");
  };
  ReadSection(node, "kafka",
              {{"brokers", read_brokers, "where Kafka is, as in [localhost:9092]"},
               TextSetting("group_id", kafka.group_id),
               {"properties", [&](const Node& n) { kafka.properties = ReadProperties(n); }},
               TextSetting("oauth_token_file", kafka.oauth_token_file),
               {"schema_registry", [&](const Node& n) { kafka.registry = ReadRegistry(n); }}});
  return kafka;
}

}  // namespace cutoffd::config
