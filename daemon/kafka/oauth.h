#pragma once

#include <librdkafka/rdkafka.h>

#include <string>

// OAUTHBEARER with a token that another program keeps fresh in a file.
namespace cutoffd::kafka {

// It is read again each minute, and before a JSON Web Token expires.
void UseTokenFile(rd_kafka_conf_t* conf, const std::string& file);
// Does nothing to a client without one.
void StartRefreshingTokens(rd_kafka_t* client);

}  // namespace cutoffd::kafka
