#include "daemon/kafka/client.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <syslog.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <set>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "daemon/kafka/oauth.h"
#include "daemon/log.h"

namespace cutoffd::kafka {
namespace {

using ErrorText = std::array<char, 512>;

// What all clients share. Never destroyed, since one may still be closing when the process exits.
struct SharedLogState {
  std::mutex mutex;
  std::map<std::string, std::chrono::steady_clock::time_point> quiet_until;
  std::set<std::string> secrets;
  std::string last_complaint;
};

SharedLogState& LogState() {
  static SharedLogState& shared = *new SharedLogState;
  return shared;
}

// librdkafka quotes some values in its errors.
std::string Redacted(std::string text) {
  const std::scoped_lock lock(LogState().mutex);
  for (const std::string& secret : LogState().secrets)
    absl::StrReplaceAll({{secret, "[secret]"}}, &text);
  return text;
}

// librdkafka reports an unreachable broker on every attempt. One line a minute of each kind will
// do.
void Log(const rd_kafka_t* /*client*/, int level, const char* kind, const char* text) {
  constexpr size_t kMaxKinds = 100;
  // CONFWARN is about our own defaults, such as a consumer's on a producer.
  if (level > LOG_WARNING || std::string_view(kind) == "CONFWARN") return;
  const std::string line = Redacted(text);
  std::string shape = line.substr(0, line.find(" (after "));
  std::erase_if(shape, absl::ascii_isdigit);
  const auto now = std::chrono::steady_clock::now();
  SharedLogState& shared = LogState();
  const std::scoped_lock lock(shared.mutex);
  shared.last_complaint = line;
  std::erase_if(shared.quiet_until, [&](const auto& known) { return known.second < now; });
  if (shared.quiet_until.size() < kMaxKinds &&
      shared.quiet_until.emplace(shape, now + std::chrono::minutes(1)).second) {
    log::Warning("kafka: {}", line);
  }
}

std::string_view View(const void* data, size_t size) {
  return {static_cast<const char*>(data), size};
}

std::string_view Header(const rd_kafka_message_t& message, const std::string& name) {
  rd_kafka_headers_t* headers = nullptr;
  const void* value = nullptr;
  size_t size = 0;
  const bool found =
      rd_kafka_message_headers(&message, &headers) == RD_KAFKA_RESP_ERR_NO_ERROR &&
      rd_kafka_header_get_last(headers, name.c_str(), &value, &size) == RD_KAFKA_RESP_ERR_NO_ERROR;
  return found ? View(value, size) : std::string_view();
}

// Each of these has been logged already. Without a callback it would be logged again.
void IgnoreError(rd_kafka_t* /*client*/, int /*error*/, const char* /*text*/, void* /*opaque*/) {}

}  // namespace

Message MessageOf(const rd_kafka_message_t& message) {
  const int64_t millis = rd_kafka_message_timestamp(&message, nullptr);
  const bool has_time = millis >= 0 && millis < kLatestTime.time_since_epoch().count() / 1000;
  return {.offset = message.offset,
          .payload = message.payload != nullptr ? std::optional(View(message.payload, message.len))
                                                : std::nullopt,
          .key = View(message.key, message.key_len),
          .time = has_time ? std::optional(Time(std::chrono::milliseconds(millis))) : std::nullopt,
          .header = [&message](const std::string& name) { return Header(message, name); }};
}

bool IsSecret(std::string_view property) {
  return std::ranges::any_of(
      std::array{"password", "secret", "key.pem", "jaas", "oauthbearer.config"},
      [&](const char* part) { return property.find(part) != std::string::npos; });
}

std::string LastComplaint() {
  const std::scoped_lock lock(LogState().mutex);
  return LogState().last_complaint;
}

void WarnOfKnownFaults(const KafkaSettings& settings) {
  constexpr int kFirstWithScramFix = 0x02060100;
  const auto is_scram = [](const KafkaProperty& p) {
    return p.name.starts_with("sasl.mechanism") && Comparable(p.value).starts_with("scram");
  };
  if (rd_kafka_version() >= kFirstWithScramFix ||
      std::ranges::none_of(settings.properties, is_scram))
    return;
  log::Warning(
      "librdkafka {} cannot do SCRAM with Kafka 4 or later: the broker reports invalid credentials "
      "even when they are right. "
      "Run cutoffd with librdkafka 2.6.1 or later, as on Debian 13 or with LD_LIBRARY_PATH, or use "
      "PLAIN over TLS, mutual TLS or OAUTHBEARER.",
      rd_kafka_version_str());
}

void DestroyClient(rd_kafka_t* client) {
  rd_kafka_destroy_flags(client, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

Conf MakeConf(const KafkaSettings& settings, const Properties& defaults) {
  Conf conf(rd_kafka_conf_new());
  rd_kafka_conf_set_log_cb(conf.get(), Log);
  rd_kafka_conf_set_error_cb(conf.get(), IgnoreError);
  ErrorText error{};
  const auto set = [&](const std::string& name, const std::string& value) {
    return rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), error.data(), error.size());
  };
  set("client.id", "cutoffd");
  if (!settings.brokers.empty()) set("bootstrap.servers", settings.brokers);
  for (const auto& [name, value] : defaults) set(name, value);
  if (!settings.oauth_token_file.empty()) UseTokenFile(conf.get(), settings.oauth_token_file);
  for (const KafkaProperty& property : settings.properties) {
    if (IsSecret(property.name) && !property.value.empty()) {
      const std::scoped_lock lock(LogState().mutex);
      LogState().secrets.insert(property.value);
    }
    if (set(property.name, property.value) == RD_KAFKA_CONF_OK) continue;
    throw UsageError(fmt::format(
        "{}: kafka.properties.{}: librdkafka {} says: {}", property.location, property.name,
        rd_kafka_version_str(),
        absl::StrReplaceAll(Redacted(error.data()),
                            {{'"' + property.value + '"', '"' + property.written + '"'}})));
  }
  return conf;
}

Client MakeClient(rd_kafka_type_t type, Conf conf) {
  ErrorText error{};
  Client client(rd_kafka_new(type, conf.get(), error.data(), error.size()));
  if (!client) throw UsageError(fmt::format("kafka.properties: {}", Redacted(error.data())));
  std::ignore = conf.release();  // The client has it now.
  StartRefreshingTokens(client.get());
  return client;
}

}  // namespace cutoffd::kafka
