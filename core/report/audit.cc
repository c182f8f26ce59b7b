#include "core/report/audit.h"

#include <fmt/format.h>

namespace cutoffd {
namespace {

constexpr size_t kMaxEntries = 1000;

// These are stored and compared, so rewording one would show as a change.
std::string Describe(const Price& price) {
  if (price.per_amount == 0) return fmt::format("{}", price.fixed);
  return fmt::format("{{fixed: {}, per_amount: {}}}", price.fixed, price.per_amount);
}

SettingValue Listed(const std::vector<std::string>& parts) {
  if (parts.empty()) return {};
  return {.text = fmt::format("{}", fmt::join(parts, ", "))};
}

SettingValue Describe(const std::optional<Costs>& costs) {
  std::vector<std::string> parts;
  if (!costs) return {};
  parts.push_back("false_positive: " + Describe(costs->false_positive));
  if (costs->true_positive != Price())
    parts.push_back("true_positive: " + Describe(costs->true_positive));
  if (costs->false_negative != Price())
    parts.push_back("false_negative: " + Describe(costs->false_negative));
  return Listed(parts);
}

SettingValue Describe(const Limits& limits) {
  std::vector<std::string> parts;
  for (const Limit limit : kLimits) {
    if (limits[limit]) parts.push_back(fmt::format("{}: {}", Name(limit), *limits[limit]));
  }
  return Listed(parts);
}

SettingValue DescribeApproval(const PointSpec& point) {
  std::vector<std::string> parts;
  if (!point.approved_by.empty()) parts.push_back("approved_by: " + point.approved_by);
  if (!point.approved_for.empty()) {
    parts.push_back(fmt::format("approved_for: [{}]", fmt::join(point.approved_for, ", ")));
  }
  return Listed(parts);
}

}  // namespace

SettingValue Describe(const Threshold& threshold) {
  if (const std::optional<double> uniform = threshold.Uniform()) return {.number = uniform};
  std::vector<std::string> parts{
      (threshold.kind == Threshold::Kind::kCarried ? "field: " : "by: ") + threshold.field};
  for (const auto& [value, score] : threshold.by_value)
    parts.push_back(fmt::format("{}: {}", value, score));
  if (threshold.standard) parts.push_back(fmt::format("default: {}", *threshold.standard));
  return Listed(parts);
}

std::string SettingValue::Text() const {
  return number ? fmt::format("{}", *number) : text.value_or("");
}

std::vector<std::string> Audit::Configure(std::span<const PointSpec> points, bool first,
                                          Time wall) {
  Settings next;
  for (const PointSpec& point : points) {
    next[{point.name, "threshold"}] = Describe(point.threshold);
    next[{point.name, "costs"}] = Describe(point.costs);
    next[{point.name, "limits"}] = Describe(point.limits);
    next[{point.name, "approval"}] = DescribeApproval(point);
  }
  Settings last = first ? next : settings_;
  Settings with_removed = next;
  for (const auto& [name, value] : last) with_removed.try_emplace(name);
  std::vector<std::string> moved;
  for (const auto& [name, value] : with_removed) {
    const bool stays = last.contains(name) && next.contains(name);
    if (last[name] == value) continue;
    entries_.push_back({wall, name.what, name.point, last[name], value});
    if (stays && name.what == "threshold") moved.push_back(name.point);
  }
  if (entries_.size() > kMaxEntries) entries_.erase(entries_.begin(), entries_.end() - kMaxEntries);
  settings_ = std::move(next);
  return moved;
}

}  // namespace cutoffd
