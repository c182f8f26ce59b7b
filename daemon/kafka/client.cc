#include "daemon/kafka/client.h"

#include <absl/strings/str_replace.h>
#include <syslog.h>

#include <array>
#include <chrono>
#include <mutex>

#include "config/error.h"
#include "daemon/log.h"

namespace cutoffd::kafka {
namespace {

using ErrorText = std::array<char, 512>;

// librdkafka reports an unreachable broker on every attempt. One line a minute of each kind will
// do.
void Log(const rd_kafka_t* /*client*/, int level, const char* kind, const char* text) {
  static std::mutex mutex;
  // Never destroyed, since a client may still be closing when the process exits.
  static auto& quiet_until = *new std::map<std::string, std::chrono::steady_clock::time_point>;
  // CONFWARN is about our own defaults, such as a consumer's on a producer.
  if (level > LOG_WARNING || std::string_view(kind) == "CONFWARN") return;
  const auto now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex);
  if (now < quiet_until[kind]) return;
  quiet_until[kind] = now + std::chrono::minutes(1);
  log::Warning("kafka: {}", text);
}

// Each of these has been logged already. Without a callback it would be logged again.
void IgnoreError(rd_kafka_t* /*client*/, int /*error*/, const char* /*text*/, void* /*opaque*/) {}

}  // namespace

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
  for (const KafkaProperty& property : settings.properties) {
    if (set(property.name, property.value) == RD_KAFKA_CONF_OK) continue;
    throw UsageError(fmt::format(
        "{}: kafka.properties.{}: librdkafka {} says: {}", property.location, property.name,
        rd_kafka_version_str(),
        absl::StrReplaceAll(error.data(),
                            {{'"' + property.value + '"', '"' + property.written + '"'}})));
  }
  return conf;
}

Client MakeClient(rd_kafka_type_t type, Conf conf) {
  ErrorText error{};
  Client client(rd_kafka_new(type, conf.get(), error.data(), error.size()));
  if (!client) throw UsageError(fmt::format("kafka.properties: {}", error.data()));
  std::ignore = conf.release();  // The client has it now.
  return client;
}

}  // namespace cutoffd::kafka
