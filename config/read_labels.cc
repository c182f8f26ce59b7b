#include <fmt/core.h>

#include <algorithm>

#include "config/read.h"
#include "config/section.h"
#include "config/values.h"
#include "core/base/comparable.h"

namespace cutoffd::config {
namespace {

constexpr size_t kMaxSources = 16;

// A value that the user gave to one class leaves the other's defaults, as in `positive: [0]`.
void SeparateClasses(const Node& node, SourceSpec& spec) {
  const auto in = [](const std::vector<std::string>& values) {
    return [&](const std::string& value) { return std::ranges::count(values, value) > 0; };
  };
  if (node.Find("negative") == nullptr) std::erase_if(spec.negative, in(spec.positive));
  if (node.Find("positive") == nullptr) std::erase_if(spec.positive, in(spec.negative));
  const auto both = std::ranges::find_if(spec.positive, in(spec.negative));
  if (both != spec.positive.end()) {
    node.Fail(fmt::format("'{}' is both positive and negative", *both));
  }
}

void ReadSource(const Node& node, bool needs_topics, MonitorSettings& monitor) {
  SourceSettings source;
  SourceSpec spec;
  Encoding& encoding = source.stream.encoding;
  const auto read_fields = [&](const Node& fields) {
    ReadSection(fields, "source.fields",
                {{"id", [&](const Node& n) { source.stream.id = Field(n); }},
                 {"timestamp", [&](const Node& n) { source.stream.timestamp = Field(n); }},
                 {"label", [&](const Node& n) { source.label = Field(n); }}});
  };
  const auto read_every_record = [&](const Node& every) {
    if (node.Find("positive") != nullptr || node.Find("negative") != nullptr) {
      every.Fail("these records have no label field, so `positive` and `negative` do not apply");
    }
    source.every_record_positive = Choice(every, {"positive", "negative"}) == 0;
    // With no values, the stored meaning is the class itself.
    spec.positive.clear();
    spec.negative.clear();
    (*source.every_record_positive ? spec.positive : spec.negative).emplace_back();
  };
  ReadSection(node, "source",
              {{"topic", [&](const Node& n) { spec.name = source.stream.topic = Topic(n); },
                needs_topics ? "the topic that carries the labels" : ""},
               TextSetting("name", spec.name),
               {"format", [&](const Node& n) { encoding.format = ReadFormat(n); }},
               {"schema", [&](const Node& n) { encoding.schema_file = SchemaFile(n, encoding); }},
               {"message", [&](const Node& n) { encoding.message = MessageName(n, encoding); }},
               {"where", [&](const Node& n) { source.stream.where = ReadWhere(n); }},
               {"fields", read_fields},
               {"positive", [&](const Node& n) { spec.positive = Values(n); }},
               {"negative", [&](const Node& n) { spec.negative = Values(n); }},
               {"every_record", read_every_record},
               {"expect_every", [&](const Node& n) { spec.expect_every = PositiveDuration(n); }}});
  SeparateClasses(node, spec);
  if (needs_topics && source.stream.topic == monitor.scores.stream.topic &&
      source.LabelsEveryScore(monitor.scores)) {
    node.Fail("on the scores' topic, `every_record` needs a `where` that tells labels from scores");
  }

  std::vector<SourceSpec>& specs = monitor.spec.sources;
  const std::string base = spec.name.empty() ? "labels" : spec.name;
  spec.name = base;
  for (int n = 2; std::ranges::find(specs, spec.name, &SourceSpec::name) != specs.end(); ++n) {
    if (node.Find("name") != nullptr) node.Fail(fmt::format("two sources are named '{}'", base));
    spec.name = fmt::format("{}#{}", base, n);
  }
  if (specs.size() == kMaxSources) node.Fail(fmt::format("more than {} sources", kMaxSources));
  specs.push_back(spec);
  monitor.sources.push_back(source);
}

void ReadBlocked(const Node& node, MonitorSettings& monitor) {
  constexpr std::string_view kForms = "never, {at_or_above: SCORE} or {field: F, values: [V]}";
  if (node.kind != Node::Kind::kMap) {
    if (Comparable(node.text) != "never") node.FailExpecting(kForms);
    monitor.spec.blocking = Blocking::kNever;
    return;
  }
  ScoreSettings& scores = monitor.scores;
  Condition condition;
  ReadSection(node, "blocked",
              {{"at_or_above", [&](const Node& n) { scores.blocked_from = Score(n, scores); }},
               {"field", [&](const Node& n) { condition.field = Field(n); }},
               {"values", [&](const Node& n) { condition.values = Values(n); }}});
  if (node.children.size() != (scores.blocked_from ? 1 : 2)) {
    node.Fail(fmt::format("expected one of {}", kForms));
  }
  if (!scores.blocked_from) scores.blocked_when = condition;
  monitor.spec.blocking = scores.blocked_from ? Blocking::kByScore : Blocking::kByField;
}

}  // namespace

std::vector<std::pair<Duration, double>> ReadDelayCurve(const Node& node) {
  std::vector<std::pair<Duration, double>> curve;
  for (const Node& entry : Entries(node)) {
    curve.emplace_back(PositiveDuration(KeyAsValue(entry)), NumberWithin(entry, 0, 1));
  }
  std::ranges::sort(curve);
  const auto falls = [](const auto& a, const auto& b) {
    return a.first == b.first || a.second > b.second;
  };
  if (curve.empty() || curve.back().second == 0 ||
      std::ranges::adjacent_find(curve, falls) != curve.end()) {
    node.Fail(
        "expected the share reported by each age, which cannot fall, as in {14d: 0.41, 30d: 0.66}");
  }
  return curve;
}

void ReadLabels(const Node& node, bool needs_topics, MonitorSettings& monitor) {
  MonitorSpec& spec = monitor.spec;
  const auto read_sources = [&](const Node& sources) {
    for (const Node& source : Items(sources)) ReadSource(source, needs_topics, monitor);
  };
  const auto read_unlabeled = [&](const Node& unlabeled) {
    spec.unlabeled = static_cast<Unlabeled>(Choice(unlabeled, {"unknown", "negative"}));
  };
  const auto read_maturity = [&](const Node& maturity) {
    spec.maturity = PositiveDuration(maturity);
    spec.horizon += *spec.maturity;
  };
  const auto read_horizon = [&](const Node& horizon) {
    spec.horizon = PositiveDuration(horizon);
    if (spec.horizon < spec.maturity) {
      horizon.Fail(
          "it is shorter than `maturity`, so labels that maturity waits for would be lost");
    }
  };
  ReadSection(node, "labels",
              {{"sources", read_sources, "where the labels are, as in [{topic: fraud.labels}]"},
               {"unlabeled", read_unlabeled,
                "`negative` if an event that is never reported was legitimate, or else `unknown`"},
               {"blocked", [&](const Node& n) { ReadBlocked(n, monitor); }},
               {"maturity", read_maturity},
               {"horizon", read_horizon},
               {"delay_curve", [&](const Node& n) { spec.delay_curve = ReadDelayCurve(n); }}});
  if (spec.unlabeled != Unlabeled::kNegative) return;
  if (!spec.maturity) {
    node.Fail("`unlabeled: negative` needs `maturity`: how long until silence means legitimate");
  }
  if (spec.blocking == Blocking::kUnstated) {
    node.Fail(
        "`unlabeled: negative` needs `blocked`, since a blocked event is never reported: "
        "never, {at_or_above: SCORE} or {field: F, values: [V]}");
  }
}

}  // namespace cutoffd::config
