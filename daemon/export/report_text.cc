#include "daemon/export/report_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "daemon/export/text_table.h"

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
  for (const PointReport& point : monitor.points) heading.push_back("flagged: " + point.name);
  TextTable table(heading, 2);
  for (const TrafficRow& row : monitor.traffic) {
    std::vector<std::string> cells{row.segment, row.window, to_string(row.events)};
    for (const PointTraffic& point : row.points) {
      const std::optional<double> rate = point.FlaggedRate();
      cells.push_back(rate ? fmt::format("{:.2f}%", 100 * *rate) : "-");
    }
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
               Quantity(figures.positives), Quantity(figures.negatives), Decimals(figures.roc_auc),
               Decimals(figures.average_precision), Decimals(figures.Prevalence())});
  }
  return table.Render();
}

std::string Cuts(const MonitorReport& monitor) {
  TextTable table({"point", "window", "basis", "cut", "threshold", "tp", "fp", "fn", "precision",
                   "recall", "cost"},
                  4);
  for (size_t tier = 0; tier < monitor.points.size(); ++tier) {
    for (const QualityRow& row : monitor.quality) {
      if (row.segment != kAllSegmentName || row.counted == 0) continue;
      const auto add = [&](std::string_view name, const std::optional<Cut>& cut) {
        if (!cut) return;
        table.Add({monitor.points[tier].name, row.window, std::string(Name(row.basis)),
                   std::string(name),
                   cut->threshold ? fmt::format("{:g}", *cut->threshold) : "none",
                   Quantity(cut->tp), Quantity(cut->fp), Quantity(cut->fn),
                   Decimals(cut->Precision()), Decimals(cut->Recall()), Quantity(cut->cost)});
      };
      const PointEvaluation& point = row.evaluation.points[tier];
      add("deployed", point.deployed);
      add("analytic", point.analytic);
      add("empirical", point.empirical);
    }
  }
  return table.Render();
}

std::string Notes(const MonitorReport& monitor) {
  std::string out;
  if (std::ranges::any_of(monitor.quality, &QualityRow::unblocked_only)) {
    out += "Quality figures cover unblocked traffic only: no holdout stands in for the rest.\n";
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
  return Summary(monitor) + Traffic(monitor) + Ranking(monitor) + Cuts(monitor) + Notes(monitor);
}

}  // namespace cutoffd
