#include "config/load.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <system_error>

#include "config/error.h"
#include "config/read.h"
#include "config/section.h"
#include "config/values.h"

namespace cutoffd {
namespace config {
namespace {

constexpr size_t kMaxFileBytes = 1 << 20;
constexpr size_t kMaxMonitors = 64;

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
  for (const Node& entry : Entries(node)) {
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

KafkaSettings ReadKafka(const Node& node) {
  KafkaSettings kafka;
  const auto read_brokers = [&](const Node& brokers) {
    std::vector<std::string> list;
    for (const Node& broker : Items(brokers)) list.push_back(Text(broker));
    kafka.brokers = absl::StrJoin(list, ",");
  };
  ReadSection(node, "kafka",
              {{"brokers", read_brokers, "where Kafka is, as in [localhost:9092]"},
               {"group_id", [&](const Node& n) { kafka.group_id = Text(n); }},
               {"properties", [&](const Node& n) { kafka.properties = ReadProperties(n); }}});
  return kafka;
}

StateSettings ReadState(const Node& node) {
  StateSettings state;
  ReadSection(
      node, "state",
      {{"dir", [&](const Node& n) { state.dir = Text(n); }, "the folder to keep the state in"},
       {"checkpoint_interval",
        [&](const Node& n) { state.checkpoint_interval = PositiveDuration(n); }}});
  return state;
}

void ReadHttp(const Node& node, Settings& settings) {
  const auto read_listen = [&](const Node& listen) {
    const std::optional<Address> address = Address::Parse(listen.text);
    if (!address) listen.FailExpecting("an address such as 127.0.0.1:19707");
    settings.listen = *address;
  };
  ReadSection(node, "http", {{"listen", read_listen}});
}

void ReadMonitors(const Node& node, Settings& settings) {
  for (const Node& item : Items(node)) {
    if (settings.monitors.size() == kMaxMonitors) {
      item.Fail(fmt::format("more than {} monitors", kMaxMonitors));
    }
    MonitorSettings monitor = ReadMonitor(item, settings.kafka.has_value());
    for (const MonitorSettings& earlier : settings.monitors) {
      if (earlier.spec.name != monitor.spec.name) continue;
      item.Fail(fmt::format("the name '{}' is taken by the monitor at {}", earlier.spec.name,
                            earlier.location));
    }
    settings.monitors.push_back(std::move(monitor));
  }
}

}  // namespace
}  // namespace config

std::optional<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  Address address{.host = std::string(host.empty() ? "0.0.0.0" : host)};
  const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), address.port);
  return error == std::errc() && end == text.end() ? std::optional(address) : std::nullopt;
}

Settings ReadSettings(const config::Node& root) {
  using config::Node;
  Settings settings;
  config::ReadSection(root, "config",
                      {{"kafka", [&](const Node& n) { settings.kafka = config::ReadKafka(n); }},
                       {"state", [&](const Node& n) { settings.state = config::ReadState(n); }},
                       {"http", [&](const Node& n) { config::ReadHttp(n, settings); }},
                       {"monitors", [&](const Node& n) { config::ReadMonitors(n, settings); },
                        "a list of the models to watch"}});
  return settings;
}

Settings LoadSettings(const std::string& file) {
  std::string text(config::kMaxFileBytes + 1, '\0');
  std::ifstream in(file, std::ios::binary);
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > config::kMaxFileBytes) {
    throw UsageError(fmt::format("{}: a config may be at most 1 MiB", file));
  }
  if (!in.eof()) {
    throw UsageError(
        fmt::format("cannot read {}: {}", file, std::generic_category().message(errno)));
  }
  return ReadSettings(config::ParseYaml(text, file));
}

}  // namespace cutoffd
