#include <fmt/core.h>

#include "config/read.h"
#include "config/section.h"
#include "config/values.h"
#include "core/base/comparable.h"

namespace cutoffd::config {
namespace {

constexpr std::string_view kOnlyFirstTier =
    "only the first point has a `false_negative` cost, since each later one is priced against the "
    "one before it; give it `costs: {false_positive: N}`";

double Cost(const Node& node) { return NumberWithin(node, 0, kMaxCost); }

Price ReadPrice(const Node& node) {
  if (node.kind != Node::Kind::kMap) return {.fixed = Cost(node)};
  Price price;
  ReadSection(node, "price",
              {{"fixed", [&](const Node& n) { price.fixed = Cost(n); }},
               {"per_amount", [&](const Node& n) { price.per_amount = Cost(n); }}});
  return price;
}

Costs ReadCosts(const Node& node, const ScoreSettings& scores, bool first) {
  const auto price = [&](const Node& n) {
    const Price read = ReadPrice(n);
    if (read.per_amount > 0 && !scores.amount) n.Fail("`per_amount` needs `scores.fields.amount`");
    return read;
  };
  Costs costs;
  const auto read_false_negative = [&](const Node& n) {
    if (!first) n.Fail(kOnlyFirstTier);
    costs.false_negative = price(n);
  };
  ReadSection(node, "costs",
              {{"false_positive", [&](const Node& n) { costs.false_positive = price(n); },
                "the cost of this action on a legitimate event"},
               {"true_positive", [&](const Node& n) { costs.true_positive = price(n); }},
               {"false_negative", read_false_negative,
                first ? "the cost of a fraud that is not flagged" : ""}});
  return costs;
}

// Adds the field that the threshold needs, if any, to `scores`.
Threshold ReadThreshold(const Node& node, ScoreSettings& scores) {
  std::optional<FieldPath>& field = scores.threshold_fields.emplace_back();
  if (node.kind != Node::Kind::kMap) return {.standard = Score(node, scores)};
  Threshold threshold;
  const auto read_field = [&](const Node& n, Threshold::Kind kind) {
    field = Field(n);
    threshold.kind = kind;
    threshold.field = field->text;
    if (scores.version && (field->text == kVersionField || field->text == scores.version->text)) {
      field = scores.version;
      threshold.field = kVersionField;
    }
  };
  const auto read_values = [&](const Node& values) {
    for (const Node& entry : Entries(values)) {
      const std::string value = Comparable(KeyText(entry));
      if (!threshold.by_value.emplace(value, Score(entry, scores)).second) {
        entry.Fail("this value is listed twice; letter case is ignored");
      }
    }
  };
  ReadSection(node, "threshold",
              {{"by", [&](const Node& n) { read_field(n, Threshold::Kind::kByValue); }},
               {"values", read_values},
               {"field", [&](const Node& n) { read_field(n, Threshold::Kind::kCarried); }},
               {"default", [&](const Node& n) { threshold.standard = Score(n, scores); }}});
  const bool by_value = threshold.kind == Threshold::Kind::kByValue && node.children.size() == 3;
  const bool carried = threshold.kind == Threshold::Kind::kCarried &&
                       node.children.size() == (threshold.standard ? 2 : 1);
  if (!by_value && !carried) {
    node.Fail("expected a score, {by: F, values: {V: SCORE}, default: SCORE} or {field: F}");
  }
  return threshold;
}

Limits ReadLimits(const Node& node) {
  Limits limits;
  const auto setting = [&](Limit limit, double highest) {
    return Setting{Name(limit), [&limits, limit, highest](const Node& n) {
                     limits[limit] = NumberWithin(n, 0, highest);
                   }};
  };
  ReadSection(node, "limits",
              {setting(Limit::kMinRecall, 1), setting(Limit::kMinPrecision, 1),
               setting(Limit::kMaxFpr, 1), setting(Limit::kMaxFlaggedPerDay, kMaxCost)});
  return limits;
}

std::vector<std::string> ReadApprovedFor(const Node& node, const ScoreSettings& scores) {
  if (!scores.version) node.Fail("this needs `scores.fields.version`");
  std::vector<std::string> patterns;
  for (const Node& item : Items(node)) patterns.push_back(Text(item));
  return patterns;
}

PointSpec ReadPoint(const Node& node, ScoreSettings& scores, bool first) {
  PointSpec point{.name = KeyText(node)};
  const auto read_ratio = [&](const Node& ratio) {
    if (point.costs) ratio.Fail("give either `costs` or `cost_ratio`");
    if (!first) ratio.Fail(kOnlyFirstTier);
    if (Cost(ratio) == 0) ratio.FailExpecting("a number above 0");
    point.costs = {.false_positive = {1}, .false_negative = {Cost(ratio)}};
  };
  ReadSection(
      node, "point",
      {{"threshold", [&](const Node& n) { point.threshold = ReadThreshold(n, scores); },
        "the score from which events are flagged"},
       {"costs", [&](const Node& n) { point.costs = ReadCosts(n, scores, first); }},
       {"cost_ratio", read_ratio},
       {"limits", [&](const Node& n) { point.limits = ReadLimits(n); }},
       TextSetting("approved_by", point.approved_by),
       {"approved_for", [&](const Node& n) { point.approved_for = ReadApprovedFor(n, scores); }}});
  return point;
}

}  // namespace

std::vector<PointSpec> ReadPoints(const Node& node, ScoreSettings& scores) {
  std::vector<PointSpec> points;
  for (const Node& entry : Entries(node)) {
    if (points.size() == kMaxPoints) entry.Fail(fmt::format("more than {} points", kMaxPoints));
    const PointSpec point = ReadPoint(entry, scores, points.empty());
    const std::optional<double> uniform = point.threshold.Uniform();
    if (!points.empty() && uniform && uniform < points.back().threshold.Uniform()) {
      entry.Fail(
          fmt::format("points are tiers, mildest first, but its threshold is below that of '{}'",
                      points.back().name));
    }
    if (!points.empty() && point.costs && !points.front().costs) {
      entry.Fail(fmt::format("it is priced against '{}', which has no costs", points.front().name));
    }
    points.push_back(point);
  }
  return points;
}

}  // namespace cutoffd::config
