#pragma once

#include <librdkafka/rdkafka.h>

#include <map>
#include <memory>
#include <string>

#include "config/settings.h"
#include "daemon/message/message_reader.h"

// Ownership of librdkafka's objects.
namespace cutoffd::kafka {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* object) const { Destroy(object); }
};

template <typename T, auto Destroy>
using Owned = std::unique_ptr<T, Destroyer<Destroy>>;

// Skips leaving the consumer group, which we never join, and which can hang.
void DestroyClient(rd_kafka_t* client);

using Client = Owned<rd_kafka_t, DestroyClient>;
using Conf = Owned<rd_kafka_conf_t, rd_kafka_conf_destroy>;
using Topic = Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>;
using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using KafkaEvent = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
// A list remembers the first client that used it, so each call gets a new one.
using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;

// Of a record that is no error. It must outlive the result.
[[nodiscard]] Message MessageOf(const rd_kafka_message_t& message);

// The last that any client complained of, to explain a time-out.
[[nodiscard]] std::string LastComplaint();

[[nodiscard]] bool IsSecret(std::string_view property);

using Properties = std::map<std::string, std::string>;

// Our `defaults`, less any that this librdkafka is too old to know, under the user's properties.
// Throws a UsageError, with its place in the config, for a property that librdkafka refuses.
[[nodiscard]] Conf MakeConf(const KafkaSettings& settings, const Properties& defaults);

// Warns of settings that this librdkafka is known to fail with.
void WarnOfKnownFaults(const KafkaSettings& settings);

// Connects in the background. Throws a UsageError if the properties do not work together.
[[nodiscard]] Client MakeClient(rd_kafka_type_t type, Conf conf);

}  // namespace cutoffd::kafka
