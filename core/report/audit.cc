#include "core/report/audit.h"

#include <fmt/format.h>

#include <bit>

#include "core/base/bytes.h"

namespace cutoffd {
namespace {

constexpr std::string_view kRecord = "audit";
constexpr size_t kMaxChanges = 1000;

// These are stored and compared, so rewording one would show as a change.
std::string Describe(const Price& price) {
  if (price.per_amount == 0) return fmt::format("{}", price.fixed);
  return fmt::format("{{fixed: {}, per_amount: {}}}", price.fixed, price.per_amount);
}

AuditEntry::Value Listed(const std::vector<std::string>& parts) {
  return parts.empty() ? AuditEntry::Value() : fmt::format("{}", fmt::join(parts, ", "));
}

AuditEntry::Value Describe(const std::optional<Costs>& costs) {
  std::vector<std::string> parts;
  if (!costs) return {};
  parts.push_back("false_positive: " + Describe(costs->false_positive));
  if (costs->true_positive != Price())
    parts.push_back("true_positive: " + Describe(costs->true_positive));
  if (costs->false_negative != Price())
    parts.push_back("false_negative: " + Describe(costs->false_negative));
  return Listed(parts);
}

AuditEntry::Value Describe(const Limits& limits) {
  std::vector<std::string> parts;
  for (const Limit limit : kLimits) {
    if (limits[limit]) parts.push_back(fmt::format("{}: {}", Name(limit), *limits[limit]));
  }
  return Listed(parts);
}

AuditEntry::Value DescribeApproval(const PointSpec& point) {
  std::vector<std::string> parts;
  if (!point.approved_by.empty()) parts.push_back("approved_by: " + point.approved_by);
  if (!point.approved_for.empty()) {
    parts.push_back(fmt::format("approved_for: [{}]", fmt::join(point.approved_for, ", ")));
  }
  return Listed(parts);
}

void WriteValue(ByteWriter& out, const AuditEntry::Value& value) {
  out.Unsigned(value.index());
  if (const auto* number = std::get_if<double>(&value))
    out.Fixed(std::bit_cast<uint64_t>(*number), 8);
  if (const auto* text = std::get_if<std::string>(&value)) out.Text(*text);
}

AuditEntry::Value ReadValue(ByteReader& in) {
  const auto kind = in.Unsigned();
  if (kind == 1) return std::bit_cast<double>(in.Fixed(8));
  return kind == 2 ? AuditEntry::Value(std::string(in.Text())) : AuditEntry::Value();
}

}  // namespace

AuditEntry::Value Describe(const Threshold& threshold) {
  if (const std::optional<double> uniform = threshold.Uniform()) return *uniform;
  std::vector<std::string> parts{
      (threshold.kind == Threshold::Kind::kCarried ? "field: " : "by: ") + threshold.field};
  for (const auto& [value, score] : threshold.by_value)
    parts.push_back(fmt::format("{}: {}", value, score));
  if (threshold.standard) parts.push_back(fmt::format("default: {}", *threshold.standard));
  return Listed(parts);
}

std::string Text(const AuditEntry::Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

Audit::Audit(const StateRecords& stored) {
  const auto record = stored.find(kRecord);
  if (record == stored.end()) return;
  ByteReader in(record->second);
  Settings& settings = settings_.emplace();
  for (auto count = in.Unsigned(); count > 0; --count) {
    const Settings::key_type key{std::string(in.Text()), std::string(in.Text())};
    settings[key] = ReadValue(in);
  }
  while (!in.Done()) {
    changes_.push_back({in.Instant(), std::string(in.Text()), std::string(in.Text()), ReadValue(in),
                        ReadValue(in)});
  }
}

void Audit::Save(StateChanges& changes) {
  if (std::exchange(saved_, true)) return;
  std::string record;
  ByteWriter out(record);
  out.Unsigned(settings_.value().size());
  for (const auto& [key, value] : *settings_) {
    out.Text(key.first);
    out.Text(key.second);
    WriteValue(out, value);
  }
  for (const AuditEntry& change : changes_) {
    out.Instant(change.time);
    out.Text(change.what);
    out.Text(change.point);
    WriteValue(out, change.from);
    WriteValue(out, change.to);
  }
  changes[std::string(kRecord)] = {StateChange::Kind::kPut, std::move(record)};
}

void Audit::Configure(std::span<const PointSpec> points, Time wall) {
  Settings next;
  for (const PointSpec& point : points) {
    next[{point.name, "threshold"}] = Describe(point.threshold);
    next[{point.name, "costs"}] = Describe(point.costs);
    next[{point.name, "limits"}] = Describe(point.limits);
    next[{point.name, "approval"}] = DescribeApproval(point);
  }
  Settings last = settings_.value_or(next);
  Settings with_removed = next;
  for (const auto& [key, value] : last) with_removed.try_emplace(key);
  for (const auto& [key, value] : with_removed) {
    if (last[key] != value) changes_.push_back({wall, key.second, key.first, last[key], value});
  }
  if (changes_.size() > kMaxChanges) changes_.erase(changes_.begin(), changes_.end() - kMaxChanges);
  settings_ = std::move(next);
  saved_ = false;
}

}  // namespace cutoffd
