#pragma once

#include "config/node.h"
#include "config/settings.h"

// The readers of the config's sections. Topics are needed only in a config that has `kafka`.
namespace cutoffd::config {

[[nodiscard]] KafkaSettings ReadKafka(const Node& node);
[[nodiscard]] MonitorSettings ReadMonitor(const Node& node, bool needs_topics);

// These two need the monitor's `scores` to have been read.
void ReadLabels(const Node& node, bool needs_topics, MonitorSettings& monitor);
[[nodiscard]] std::vector<PointSpec> ReadPoints(const Node& node, ScoreSettings& scores);

[[nodiscard]] std::vector<std::pair<Duration, double>> ReadDelayCurve(const Node& node);
void ReadAlerts(const Node& node, AlertSpec& spec);
// `zone` applies to a time without an offset.
[[nodiscard]] Time ReadTime(const Node& node, const std::string& zone);
[[nodiscard]] std::vector<Span> ReadSpecialPeriods(const Node& node, const std::string& zone);

[[nodiscard]] std::string Topic(const Node& node);
[[nodiscard]] Format ReadFormat(const Node& node);
// Relative to the config's folder.
[[nodiscard]] std::string SchemaFile(const Node& node, const Encoding& encoding);
[[nodiscard]] std::string MessageName(const Node& node, const Encoding& encoding);
[[nodiscard]] std::vector<Condition> ReadWhere(const Node& node);
// A number within the range of the scores.
[[nodiscard]] double Score(const Node& node, const ScoreSettings& scores);

}  // namespace cutoffd::config
