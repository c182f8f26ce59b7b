#include <fmt/core.h>

#include "config/read.h"
#include "config/section.h"
#include "config/values.h"

namespace cutoffd::config {
namespace {

constexpr double kMaxCost = 1e12;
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

PointSpec ReadPoint(const Node& node, const ScoreSettings& scores, bool first) {
  PointSpec point{.name = KeyText(node)};
  const auto read_ratio = [&](const Node& ratio) {
    if (point.costs) ratio.Fail("give either `costs` or `cost_ratio`");
    if (!first) ratio.Fail(kOnlyFirstTier);
    if (Cost(ratio) == 0) ratio.FailExpecting("a number above 0");
    point.costs = {.false_positive = {1}, .false_negative = {Cost(ratio)}};
  };
  ReadSection(node, "point",
              {{"threshold", [&](const Node& n) { point.threshold = Score(n, scores); },
                "the score from which events are flagged"},
               {"costs", [&](const Node& n) { point.costs = ReadCosts(n, scores, first); }},
               {"cost_ratio", read_ratio}});
  return point;
}

}  // namespace

std::vector<PointSpec> ReadPoints(const Node& node, const ScoreSettings& scores) {
  std::vector<PointSpec> points;
  for (const Node& entry : Entries(node)) {
    if (points.size() == kMaxPoints) entry.Fail(fmt::format("more than {} points", kMaxPoints));
    const PointSpec point = ReadPoint(entry, scores, points.empty());
    if (!points.empty() && point.threshold < points.back().threshold) {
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
