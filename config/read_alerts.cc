#include "config/read.h"
#include "config/section.h"
#include "config/values.h"
#include "core/base/number.h"
#include "core/base/timestamp.h"

namespace cutoffd::config {
namespace {

// Reads one alert's section: `enabled`, and its own settings.
template <typename... Own>
Setting Section(AlertSpec& spec, Alert alert, const Own&... own) {
  return {Name(alert), [&spec, alert, own...](const Node& node) {
            const auto read_enabled = [&](const Node& n) {
              spec.disabled.at(static_cast<size_t>(alert)) = Choice(n, {"true", "false"}) == 1;
            };
            ReadSection(node, Name(alert), {{"enabled", read_enabled}, own...});
          }};
}

template <typename Number>
Setting Within(std::string_view key, Number& value, double lowest, double highest) {
  return {key,
          [&value, lowest, highest](const Node& n) { value = NumberWithin(n, lowest, highest); }};
}

}  // namespace

void ReadAlerts(const Node& node, AlertSpec& spec) {
  constexpr double kLeast = 0.001;
  ReadSection(
      node, "alerts",
      {Section(spec, Alert::kFlaggedRateShift, Within("min_ratio", spec.rate_ratio, 1.01, 100)),
       Section(spec, Alert::kScoresStalled, Within("max_share", spec.stalled_share, 0, 0.9)),
       Section(spec, Alert::kRecordsRejected, Within("min_share", spec.rejected_share, 1e-6, 0.9)),
       Section(spec, Alert::kScoreDrift, Within("min_psi", spec.psi, kLeast, 10)),
       Section(spec, Alert::kThresholdDrift, Within("min_saving", spec.saving, kLeast, 1)),
       Section(spec, Alert::kThresholdStale, Within("min_ratio", spec.version_ratio, 1.01, 100)),
       Section(spec, Alert::kQualityDrop, Within("min_roc_auc_drop", spec.roc_auc_drop, kLeast, 1),
               Within("min_roc_auc", spec.min_roc_auc, 0, 1),
               Within("min_precision", spec.min_precision, 0, 1),
               Within("min_recall", spec.min_recall, 0, 1)),
       Section(spec, Alert::kOutcomeDrift, Within("min_ratio", spec.outcome_ratio, 1.01, 100)),
       Section(spec, Alert::kScoresInverted, Within("max_roc_auc", spec.inverted_roc_auc, 0, 0.5)),
       Section(spec, Alert::kTargetUnreachable, Within("min_shortfall", spec.shortfall, 0, 1)),
       Section(spec, Alert::kLabelsStalled,
               Setting{"min_quiet", [&](const Node& n) { spec.quiet = PositiveDuration(n); }}),
       Section(spec, Alert::kLabelsUnmatched, Within("max_share", spec.matched_share, 0, 0.9))});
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
