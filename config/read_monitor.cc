#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "config/read.h"
#include "config/section.h"
#include "config/values.h"
#include "core/base/timestamp.h"
#include "core/series/window.h"

namespace cutoffd::config {
namespace {

constexpr size_t kMaxSegmentValues = 10'000;
constexpr size_t kMaxSeries = 2'000'000;
constexpr size_t kMaxWindows = 8;
constexpr size_t kMaxNameBytes = 128;
constexpr double kLargest = std::numeric_limits<double>::max();

// By the formula of docs/metrics.md.
size_t MostSeries(const MonitorSpec& spec) {
  const size_t points = spec.points.size();
  const size_t rows = spec.sources.empty() ? 0 : 3 * spec.quality_windows.size();
  return spec.segment_fields.size() * (spec.max_segment_values + 2) *
         (1 + 7 * points + spec.traffic_windows.size() * (1 + 4 * points) +
          rows * (5 + 12 * points));
}

void ReadRange(const Node& node, ScoreSettings& scores) {
  if (node.kind != Node::Kind::kList || node.children.size() != 2) {
    node.FailExpecting("the lowest and highest score, as in [0, 1000]");
  }
  scores.lowest = Score(node.children[0], scores);
  scores.highest = Score(node.children[1], scores);
}

void ReadScores(const Node& node, bool needs_topics, MonitorSettings& monitor) {
  ScoreSettings& scores = monitor.scores;
  Encoding& encoding = scores.stream.encoding;
  const auto read_fields = [&](const Node& fields) {
    ReadSection(fields, "scores.fields",
                {{"id", [&](const Node& n) { scores.stream.id = Field(n); }},
                 {"timestamp", [&](const Node& n) { scores.stream.timestamp = Field(n); }},
                 {"score", [&](const Node& n) { scores.score = Field(n); }},
                 {"amount", [&](const Node& n) { scores.amount = Field(n); }},
                 {"weight", [&](const Node& n) { scores.weight = Field(n); }},
                 {"version", [&](const Node& n) { scores.version = Field(n); }}});
  };
  const auto read_scale = [&](const Node& scale) {
    monitor.spec.scale = static_cast<Scale>(
        Choice(scale, {Name(Scale::kProbability), Name(Scale::kLogit), Name(Scale::kRaw)}));
    if (monitor.spec.scale == Scale::kProbability) return;
    scores.lowest = -kLargest;
    scores.highest = kLargest;
  };
  ReadSection(node, "scores",
              {{"topic", [&](const Node& n) { scores.stream.topic = Topic(n); },
                needs_topics ? "the topic that carries the scores" : ""},
               {"format", [&](const Node& n) { encoding.format = ReadFormat(n); }},
               {"schema", [&](const Node& n) { encoding.schema_file = SchemaFile(n, encoding); }},
               {"message", [&](const Node& n) { encoding.message = MessageName(n, encoding); }},
               {"where", [&](const Node& n) { scores.stream.where = ReadWhere(n); }},
               {"expect_every",
                [&](const Node& n) { monitor.spec.expect_scores_every = PositiveDuration(n); }},
               {"fields", read_fields},
               {"scale", read_scale},
               {"range", [&](const Node& n) { ReadRange(n, scores); }}});
  monitor.spec.has_amounts = scores.amount.has_value();
}

std::vector<WindowSpec> ReadWindowList(const Node& node) {
  std::vector<WindowSpec> windows;
  for (const Node& item : Items(node)) {
    const Duration length = PositiveDuration(item);
    if (length < kShortestWindow || length % std::chrono::seconds(1) != Duration::zero()) {
      item.FailExpecting(fmt::format("whole seconds, at least {}s", Seconds(kShortestWindow)));
    }
    if (std::ranges::find(windows, item.text, &WindowSpec::name) != windows.end()) {
      item.Fail(fmt::format("the window {} is listed twice", item.written));
    }
    windows.push_back({Text(item), length});
  }
  if (windows.size() > kMaxWindows) node.Fail(fmt::format("more than {} windows", kMaxWindows));
  return windows;
}

void ReadWindows(const Node& node, MonitorSpec& spec) {
  ReadSection(node, "windows",
              {{"traffic", [&](const Node& n) { spec.traffic_windows = ReadWindowList(n); }},
               {"quality", [&](const Node& n) { spec.quality_windows = ReadWindowList(n); }}});
}

void ReadSegments(const Node& node, MonitorSettings& monitor) {
  if (node.kind == Node::Kind::kList && node.children.empty()) return;
  std::vector<std::string>& names = monitor.spec.segment_fields;
  for (const Node& item : Items(node)) {
    const FieldPath field = Field(item);
    if (monitor.scores.version && field.text == kVersionField) {
      item.Fail("`scores.fields.version` already gives the segments version=VALUE");
    }
    if (std::ranges::find(names, field.text) != names.end()) {
      item.Fail(fmt::format("the field {} is listed twice", item.written));
    }
    if (field.text.find('=') != std::string::npos) item.FailExpecting("a field without '='");
    names.push_back(field.text);
    monitor.scores.segments.push_back(field);
  }
  if (names.size() > kMaxSegmentFields) {
    node.Fail(fmt::format("more than {} fields", kMaxSegmentFields));
  }
}

std::string TimeZone(const Node& node) {
  absl::TimeZone zone;
  if (!absl::LoadTimeZone(Text(node), &zone)) {
    node.FailExpecting("a time zone such as UTC or Europe/Berlin");
  }
  return node.text;
}

std::string MonitorName(const Node& node) {
  if (node.text.size() > kMaxNameBytes) {
    node.FailExpecting(fmt::format("at most {} bytes", kMaxNameBytes));
  }
  return Text(node);
}

}  // namespace

double Score(const Node& node, const ScoreSettings& scores) {
  const bool unbounded = scores.lowest == -kLargest;
  return unbounded ? Number(node) : NumberWithin(node, scores.lowest, scores.highest);
}

MonitorSettings ReadMonitor(const Node& node, bool needs_topics) {
  MonitorSettings monitor{.location = node.Location()};
  MonitorSpec& spec = monitor.spec;
  ReadSection(
      node, "monitor",
      {{"name", [&](const Node& n) { spec.name = MonitorName(n); }, "what to call it in metrics"},
       {"scores", [&](const Node& n) { ReadScores(n, needs_topics, monitor); },
        needs_topics ? "where the scores are, as in {topic: fraud.scores}" : ""},
       {"labels", [&](const Node& n) { ReadLabels(n, needs_topics, monitor); }},
       {"operating_points", [&](const Node& n) { spec.points = ReadPoints(n, monitor.scores); }},
       {"segments", [&](const Node& n) { ReadSegments(n, monitor); }},
       {"max_segment_values",
        [&](const Node& n) { spec.max_segment_values = WholeNumber(n, 1, kMaxSegmentValues); }},
       {"windows", [&](const Node& n) { ReadWindows(n, spec); }},
       {"timezone", [&](const Node& n) { monitor.timezone = TimeZone(n); }},
       {"baseline_from",
        [&](const Node& n) { spec.alerts.baseline_from = ReadTime(n, monitor.timezone); }},
       {"special_periods",
        [&](const Node& n) {
          spec.alerts.special_periods = ReadSpecialPeriods(n, monitor.timezone);
        }},
       {"alerts", [&](const Node& n) { ReadAlerts(n, spec.alerts); }}});
  spec.alerts.utc_offset = [zone = ZoneNamed(monitor.timezone)](Time time) -> Duration {
    return std::chrono::seconds(
        zone.At(absl::FromUnixMicros(time.time_since_epoch().count())).offset);
  };
  if (const std::optional<FieldPath>& version = monitor.scores.version) {
    spec.segment_fields.emplace_back(kVersionField);
    monitor.scores.segments.push_back(*version);
  }
  if (const size_t series = MostSeries(spec); series > kMaxSeries) {
    node.Fail(
        fmt::format("its segments could make {} series, and the limit is {}; lower "
                    "`max_segment_values`, or use fewer segments, points or windows",
                    series, kMaxSeries));
  }
  return monitor;
}

}  // namespace cutoffd::config
