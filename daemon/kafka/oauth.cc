#include "daemon/kafka/oauth.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <simdjson.h>

#include <array>
#include <set>

#include "daemon/clocks.h"
#include "daemon/log.h"
#include "daemon/small_file.h"

namespace cutoffd::kafka {
namespace {

// In Unix seconds. None unless the token is a JSON Web Token that says so.
std::optional<double> ExpiryOf(const std::string& token) {
  const std::vector<std::string> parts = absl::StrSplit(token, '.');
  std::string claims;
  simdjson::dom::parser parser;
  double expiry = 0;
  const bool found = parts.size() == 3 && absl::WebSafeBase64Unescape(parts[1], &claims) &&
                     parser.parse(claims)["exp"].get(expiry) == simdjson::SUCCESS;
  return found ? std::optional(expiry) : std::nullopt;
}

void Refresh(rd_kafka_t* client, const char* /*config*/, void* opaque) {
  const std::string& file = *static_cast<const std::string*>(opaque);
  try {
    const std::string token = ReadSecret(file, "kafka.oauth_token_file");
    const double now = UnixSeconds(Now::Read().wall);
    // librdkafka asks again after four fifths of the time that is left.
    const double until = std::min(ExpiryOf(token).value_or(HUGE_VAL), now + 75);
    if (until <= now) throw std::runtime_error("the token has expired");
    std::array<char, 256> error{};
    if (rd_kafka_oauthbearer_set_token(client, token.c_str(), static_cast<int64_t>(1000 * until),
                                       "cutoffd", nullptr, 0, error.data(),
                                       error.size()) != RD_KAFKA_RESP_ERR_NO_ERROR) {
      throw std::runtime_error("it does not hold a bearer token");
    }
  } catch (const std::exception& failure) {
    log::Warning("no OAuth token: {}", failure.what());
    rd_kafka_oauthbearer_set_token_failure(client, failure.what());
  }
}

}  // namespace

void UseTokenFile(rd_kafka_conf_t* conf, const std::string& file) {
  // Never destroyed, since a client may still be closing when the process exits.
  static auto& files = *new std::set<std::string>;
  rd_kafka_conf_set(conf, "sasl.mechanism", "OAUTHBEARER", nullptr, 0);
  rd_kafka_conf_set_opaque(conf, const_cast<std::string*>(&*files.insert(file).first));
  rd_kafka_conf_set_oauthbearer_token_refresh_cb(conf, Refresh);
  rd_kafka_conf_enable_sasl_queue(conf, 1);
}

void StartRefreshingTokens(rd_kafka_t* client) {
  if (rd_kafka_error_t* error = rd_kafka_sasl_background_callbacks_enable(client))
    rd_kafka_error_destroy(error);
}

}  // namespace cutoffd::kafka
