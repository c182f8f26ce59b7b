#include "config/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "config/read.h"
#include "config/section.h"
#include "config/values.h"
#include "config/yaml.h"

namespace cutoffd {
namespace config {
namespace {

constexpr size_t kMaxMonitors = 64;

StateSettings ReadState(const Node& node) {
  StateSettings state;
  ReadSection(node, "state",
              {TextSetting("dir", state.dir, "the folder to keep the state in"),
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
    // The text may hold a password, so it is not shown.
    if (basic.kind == Node::Kind::kScalar)
      basic.Fail("expected {username: NAME, password_file: FILE}");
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

Settings ParseSettings(std::string text, const std::string& file) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return ReadSettings(config::ParseYaml(text, file));
}

}  // namespace cutoffd
