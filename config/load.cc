#include "config/load.h"

#include <absl/strings/ascii.h>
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

Setting TextSetting(std::string_view key, std::string& value, std::string_view needed_for = {}) {
  return {key, [&value](const Node& n) { value = Text(n); }, needed_for};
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
               {"properties", [&](const Node& n) { kafka.properties = ReadProperties(n); }},
               {"oauth_token_file", [&](const Node& n) { kafka.oauth_token_file = Text(n); }},
               {"schema_registry", [&](const Node& n) { kafka.registry = ReadRegistry(n); }}});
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
  AccessSettings& access = settings.access;
  const auto read_tls = [&](const Node& tls) {
    ReadSection(tls, "tls",
                {TextSetting("certificate_file", access.certificate_file,
                             "the server's certificate, in PEM"),
                 TextSetting("key_file", access.key_file, "its private key, in PEM")});
  };
  const auto read_basic = [&](const Node& basic) {
    ReadSection(
        basic, "basic_auth",
        {TextSetting("username", access.username, "who may log in"),
         TextSetting("password_file", access.password_file, "a file that holds the password")});
  };
  ReadSection(node, "http",
              {{"listen", read_listen},
               {"tls", read_tls},
               TextSetting("bearer_token_file", access.bearer_token_file),
               {"basic_auth", read_basic}});
}

// A topic is parsed once, for all who read it.
void CheckEncodings(const Node& node, const Settings& settings) {
  std::map<std::string, Encoding> by_topic;
  for (const MonitorSettings& monitor : settings.monitors) {
    for (const StreamSettings* stream : monitor.Streams()) {
      const Encoding& encoding = stream->encoding;
      if (by_topic.try_emplace(stream->topic, encoding).first->second != encoding) {
        node.Fail(fmt::format(
            "the topic {} must have the same `format`, `schema` and `message` wherever it is named",
            stream->topic));
      }
      if (encoding.format != Format::kJson && encoding.schema_file.empty() &&
          settings.kafka.value().registry.url.empty()) {
        node.Fail(
            fmt::format("`format: {}` needs `kafka.schema_registry`, or a `schema` file beside it",
                        Name(encoding.format)));
      }
    }
  }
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
    if (settings.kafka) CheckEncodings(item, settings);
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

std::string ReadSmallFile(const std::string& file) {
  constexpr size_t kMaxBytes = 1 << 20;
  std::string text(kMaxBytes + 1, '\0');
  std::ifstream in(file, std::ios::binary);
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxBytes) throw UsageError(fmt::format("{} may be at most 1 MiB", file));
  if (!in.eof())
    throw UsageError(
        fmt::format("cannot read {}: {}", file, std::generic_category().message(errno)));
  return text;
}

std::string ReadSecret(const std::string& file) {
  std::string secret = ReadSmallFile(file);
  absl::StripAsciiWhitespace(&secret);
  if (secret.empty() || std::ranges::any_of(secret, absl::ascii_iscntrl))
    throw UsageError(fmt::format("{} must hold one line of text", file));
  return secret;
}

Settings LoadSettings(const std::string& file) {
  std::string text = ReadSmallFile(file);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return ReadSettings(config::ParseYaml(text, file));
}

}  // namespace cutoffd
