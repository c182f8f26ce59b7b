#include "daemon/export/report_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "daemon/export/advice_text.h"
#include "daemon/text/text_table.h"

namespace cutoffd {
namespace {

using std::to_string;

std::string Summary(const MonitorReport& monitor) {
  const Counts& counts = monitor.counts;
  std::string out =
      fmt::format("{} at {}\n{} scores, {} duplicates, {} labels ({} unmatched, {} late)\n",
                  monitor.name, FormatTime(monitor.clock), counts.scores, counts.duplicates,
                  counts.labels, counts.unmatched_labels, counts.late_labels);
  for (size_t reason = 0; reason < kRejectionNames.size(); ++reason) {
    if (counts.Rejected(reason) == 0) continue;
    out += fmt::format("{} rejected as {}\n", counts.Rejected(reason), kRejectionNames.at(reason));
  }
  if (counts.missing_amounts > 0) {
    out +=
        fmt::format("{} scores have no usable amount, which counts as 0\n", counts.missing_amounts);
  }
  return out;
}

std::string Traffic(const MonitorReport& monitor) {
  std::vector<std::string> heading{"segment", "window", "events"};
  for (const PointSpec& point : monitor.points) heading.push_back("flagged: " + point.name);
  TextTable table(heading, 2);
  for (const TrafficRow& row : monitor.traffic) {
    std::vector<std::string> cells{row.segment, row.window, to_string(row.events)};
    for (const PointTraffic& point : row.points) cells.push_back(Percent(point.FlaggedRate()));
    table.Add(cells);
  }
  return table.Render();
}

std::string Ranking(const MonitorReport& monitor) {
  TextTable table({"segment", "window", "basis", "events", "positives", "negatives", "ROC AUC",
                   "avg precision", "prevalence"},
                  3);
  for (const QualityRow& row : monitor.quality) {
    const Evaluation& figures = row.evaluation;
    table.Add({row.segment, row.window, std::string(Name(row.basis)), to_string(row.events),
               Quantity(figures.positives.weight), Quantity(figures.negatives.weight),
               Decimals(figures.roc_auc), Decimals(figures.average_precision),
               Decimals(figures.Prevalence())});
  }
  return table.Render();
}

// For `all`: what can be said of the latest events, before their labels are in.
std::string Estimates(const MonitorReport& monitor) {
  const auto with_interval = [](std::optional<double> value,
                                const std::optional<Interval>& interval) {
    return interval ? fmt::format("{} ({} to {})", Decimals(value, 3),
                                  Decimals(interval->front(), 3), Decimals(interval->back(), 3))
                    : "-";
  };
  TextTable table({"estimated", "point", "precision", "recall", "positives reported", "assumed"},
                  2);
  for (const QualityRow& row : monitor.quality) {
    if (row.basis != Basis::kEstimated || row.segment != kAllSegmentName) continue;
    for (size_t tier = 0; tier < monitor.points.size(); ++tier) {
      const PointEvaluation& point = row.evaluation.points[tier];
      table.Add({row.window, monitor.points[tier].name,
                 with_interval(point.deployed.Precision(), point.intervals.precision),
                 with_interval(point.deployed.Recall(), point.intervals.recall),
                 Percent(row.completeness.positives), Percent(row.completeness.prior_share)});
    }
  }
  return table.Render();
}

std::string Thresholds(const MonitorReport& monitor) {
  std::string out = monitor.advice.empty() ? "" : "\n";
  for (size_t tier = 0; tier < monitor.advice.size(); ++tier)
    out += AdviceLine(monitor.points[tier].name, monitor.advice[tier]);
  const QualityRow* row = monitor.SoundestRow();
  if (row == nullptr) return out;
  for (size_t tier = 0; tier < monitor.points.size(); ++tier) {
    out += fmt::format("\nThresholds for {}, on the {} {} window\n", monitor.points[tier].name,
                       Name(row->basis), row->window);
    out += AdviceText(row->evaluation.points[tier], monitor.points[tier].limits,
                      {.flags = "flags a day"});
  }
  return out;
}

std::string Versions(const MonitorReport& monitor) {
  TextTable table({"version", "since", "after", "point", "flagged", "before", "threshold to match",
                   "AUC at equal label age"},
                  4);
  for (const VersionReport& version : monitor.versions) {
    for (size_t tier = 0; version.previous && tier < version.points.size(); ++tier) {
      const VersionPoint& point = version.points[tier];
      table.Add({version.name, FormatTime(version.since), *version.previous,
                 monitor.points[tier].name, Percent(point.flagged_rate),
                 Percent(point.previous_flagged_rate),
                 point.matching_threshold ? ThresholdText(point.matching_threshold) : "-",
                 fmt::format("{}: {} against {}", Name(version.roc_auc.finding),
                             Decimals(version.roc_auc.own), Decimals(version.roc_auc.previous))});
    }
  }
  return table.Render();
}

std::string Timeline(const MonitorReport& monitor) {
  TextTable table({"since", "until", "alert", "segment", "point", "summary"}, 6);
  for (const auto& [key, since, until, summary] : monitor.alerts) {
    table.Add({FormatTime(since), until ? FormatTime(*until) : "firing", key.alert, key.segment,
               key.point, summary});
  }
  return monitor.alerts.empty() ? "\nNo alert fired.\n" : table.Render();
}

std::string Notes(const MonitorReport& monitor) {
  std::string out;
  double unobserved = 0;
  for (const QualityRow& row : monitor.quality) {
    if (row.segment != kAllSegmentName) continue;
    unobserved = std::max(unobserved, row.Unobserved().value_or(0));
    if (row.basis != Basis::kObserved || !row.completeness.IsLopsided()) continue;
    out += fmt::format(
        "The observed {} figures are biased: {} of the positive labels have come, but {} of the "
        "negative ones. Use the estimated ones.\n",
        row.window, Percent(row.completeness.positives), Percent(row.completeness.negatives));
  }
  const auto latest = std::ranges::max_element(monitor.delays, {}, &DelayReport::after_maturity);
  if (latest != monitor.delays.end() && latest->after_maturity > 0.2) {
    out += fmt::format("`maturity` may be too short: up to {} more labels come after it.\n",
                       Percent(latest->after_maturity));
  }
  if (unobserved > 0) {
    out += fmt::format(
        "Quality figures cover unblocked traffic only: no holdout stands in for the other {}.\n",
        Percent(unobserved));
  }
  for (const MissingBasis& missing : monitor.missing_bases) {
    out += fmt::format(
        "No {} figures. {}{}\n", Name(missing.basis), missing.reason,
        missing.expected ? " The first come at " + FormatTime(*missing.expected) + "." : "");
  }
  return out.empty() ? out : '\n' + out;
}

}  // namespace

std::string ReportText(const MonitorReport& monitor) {
  return Summary(monitor) + Traffic(monitor) + Ranking(monitor) + Estimates(monitor) +
         Thresholds(monitor) + Versions(monitor) + Timeline(monitor) + Notes(monitor);
}

}  // namespace cutoffd
