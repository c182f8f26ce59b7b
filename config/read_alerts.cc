#include "config/read.h"
#include "config/section.h"
#include "config/values.h"
#include "core/alert/detector_table.h"
#include "core/base/number.h"
#include "core/base/timestamp.h"

namespace cutoffd::config {
namespace {

// Reads one alert's section: `enabled`, and the settings that its detector declares.
void ReadAlert(const Node& node, const DetectorType& type, AlertSpec& spec) {
  std::vector<Setting> settings{{"enabled", [&](const Node& n) {
                                   if (Choice(n, {"true", "false"}) == 1)
                                     spec.disabled.emplace(type.name);
                                 }}};
  for (const AlertSetting* own : type.settings) {
    settings.push_back({own->key, [&spec, own](const Node& n) {
                          spec.configured[own] = own->is_duration
                                                     ? Seconds(PositiveDuration(n))
                                                     : NumberWithin(n, own->lowest, own->highest);
                        }});
  }
  ReadSection(node, type.name, settings);
}

}  // namespace

void ReadAlerts(const Node& node, AlertSpec& spec) {
  std::vector<Setting> sections;
  for (const DetectorType& type : DetectorTypes())
    sections.push_back({type.name, [&](const Node& n) { ReadAlert(n, type, spec); }});
  ReadSection(node, "alerts", sections);
}

Time ReadTime(const Node& node, const std::string& zone) {
  const std::optional<Time> time = ParseTimestamp(node.text, ZoneNamed(zone));
  if (!time || *time > kLatestTime)
    node.FailExpecting("a time such as 2027-01-02 or 2027-01-02T10:00:00Z");
  return *time;
}

std::vector<Span> ReadSpecialPeriods(const Node& node, const std::string& zone) {
  std::vector<Span> periods;
  if (node.kind == Node::Kind::kList && node.children.empty()) return periods;
  for (const Node& item : Items(node)) {
    Span& period = periods.emplace_back();
    const auto read_to = [&](const Node& n) {
      // Who writes a date means all of that day.
      const bool is_date =
          n.text.size() == std::string_view("2027-01-02").size() && !ParseNumber(n.text);
      period.end = ReadTime(n, zone) + (is_date ? kDay : Duration::zero());
      if (period.end <= period.start) n.FailExpecting("a time after `from`");
    };
    ReadSection(
        item, "special_period",
        {{"from", [&](const Node& n) { period.start = ReadTime(n, zone); }, "when it starts"},
         {"to", read_to, "when it ends"}});
  }
  return periods;
}

}  // namespace cutoffd::config
