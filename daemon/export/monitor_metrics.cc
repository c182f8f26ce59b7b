#include <fmt/core.h>

#include <cmath>

#include "daemon/export/metrics.h"

namespace cutoffd {
namespace {

using Labels = Scrape::Labels;

void AddCounts(Scrape& scrape, const MonitorReport& monitor, const Labels& labels) {
  const Counts& counts = monitor.counts;
  scrape.AddCount("cutoffd_scores_total", "Distinct ids scored.", labels, counts.scores);
  scrape.AddCount("cutoffd_duplicates_total", "Score records for an id already scored.", labels,
                  counts.duplicates);
  scrape.AddCount("cutoffd_missing_amounts_total", "Scores whose amount was missing or negative.",
                  labels, counts.missing_amounts);
  for (const SourceReport& source : monitor.sources) {
    scrape.AddCount("cutoffd_labels_total", "Distinct labels accepted.",
                    With(labels, "source", source.name), source.labels);
  }
  scrape.AddCount("cutoffd_unmatched_labels", "Labels with no score so far.", labels,
                  counts.unmatched_labels);
  scrape.AddCount("cutoffd_late_labels", "Labels dated more than the horizon after their score.",
                  labels, counts.late_labels);
  for (const auto& [topic, by_reason] : counts.rejected) {
    for (size_t reason = 0; reason < by_reason.size() && !topic.empty(); ++reason) {
      scrape.AddCount("cutoffd_rejected_total", "Records that could not be used.",
                      With(With(labels, "topic", topic), "reason", kRejectionNames.at(reason)),
                      by_reason.at(reason));
    }
  }
  for (const PointReport& point : monitor.points) {
    const Labels of_point = With(labels, "point", point.name);
    scrape.AddCount("cutoffd_flagged_total", "Scores at or above the threshold then in force.",
                    of_point, point.flagged);
    scrape.Add("cutoffd_threshold", "The threshold in force.",
               With(of_point, "segment", kAllSegmentName), point.threshold);
  }
}

void AddTraffic(Scrape& scrape, const MonitorReport& monitor, const TrafficRow& row,
                const Labels& labels) {
  scrape.AddCount("cutoffd_window_events", "Events scored in the window.", labels, row.events);
  for (size_t tier = 0; tier < row.points.size(); ++tier) {
    scrape.Add("cutoffd_flagged_ratio", "The share of the window's events that were flagged.",
               With(labels, "point", monitor.points[tier].name), row.points[tier].FlaggedRate());
  }
  for (const ScoreBand& band : row.bands) {
    scrape.AddCount(
        "cutoffd_score_band_events", "Events in the window from this score up to the next band's.",
        With(labels, "from", std::isinf(band.from) ? "-Inf" : fmt::format("{}", band.from)),
        band.events);
  }
}

void AddOptimum(Scrape& scrape, const std::optional<Cut>& cut, const Labels& labels, bool whole) {
  if (!cut) return;
  scrape.Add("cutoffd_optimal_threshold",
             "The threshold of least cost by the rule. Absent where that is to flag nothing.",
             labels, cut->threshold);
  if (!whole) return;
  scrape.Add("cutoffd_optimal_cost", "The window's cost at the rule's threshold.", labels,
             cut->cost);
  scrape.Add("cutoffd_optimal_precision_ratio", "Precision at the rule's threshold.", labels,
             cut->Precision());
  scrape.Add("cutoffd_optimal_recall_ratio", "Recall at the rule's threshold.", labels,
             cut->Recall());
}

void AddPoint(Scrape& scrape, const PointEvaluation& point, const Labels& labels, bool whole) {
  const Cut& cut = point.deployed;
  scrape.Add("cutoffd_precision_ratio", "The share of flagged events that were positive.", labels,
             cut.Precision());
  scrape.Add("cutoffd_recall_ratio", "The share of positives that were flagged.", labels,
             cut.Recall());
  scrape.Add("cutoffd_false_positive_ratio", "The share of negatives that were flagged.", labels,
             cut.Fpr());
  scrape.Add("cutoffd_cost", "The window's total cost as deployed, in the config's unit.", labels,
             cut.cost);
  for (const auto& [cell, weight] :
       {std::pair("tp", cut.tp), {"fp", cut.fp}, {"tn", cut.tn}, {"fn", cut.fn}}) {
    scrape.Add("cutoffd_confusion_events", "The confusion matrix as deployed, weighted.",
               With(labels, "cell", cell), weight);
  }
  AddOptimum(scrape, point.analytic, With(labels, "rule", "analytic"), whole);
  AddOptimum(scrape, point.empirical, With(labels, "rule", "empirical"), whole);
}

void AddQuality(Scrape& scrape, const MonitorReport& monitor, const QualityRow& row,
                const Labels& labels) {
  const Evaluation& figures = row.evaluation;
  const bool whole = row.segment == kAllSegmentName;
  scrape.Add("cutoffd_roc_auc", "Area under the ROC curve.", labels, figures.roc_auc);
  scrape.Add("cutoffd_roc_auc_error_bound", "The most that binning can have moved the ROC AUC.",
             labels, figures.roc_auc_error_bound);
  scrape.Add("cutoffd_average_precision", "Average precision. Chance is the prevalence.", labels,
             figures.average_precision);
  scrape.Add("cutoffd_prevalence_ratio", "The share of positives, weighted.", labels,
             figures.Prevalence());
  scrape.Add("cutoffd_label_coverage_ratio",
             "The share of the window's events that are in its quality figures.", labels,
             row.LabelCoverage());
  for (size_t tier = 0; tier < figures.points.size(); ++tier) {
    AddPoint(scrape, figures.points[tier], With(labels, "point", monitor.points[tier].name), whole);
  }
  if (!whole) return;
  scrape.Add("cutoffd_positive_events", "Positives in the window, weighted.", labels,
             figures.positives);
  scrape.Add("cutoffd_negative_events", "Negatives in the window, weighted.", labels,
             figures.negatives);
  scrape.AddCount("cutoffd_blocked_events", "Blocked events in the window.", labels, row.blocked);
  scrape.Add("cutoffd_unblocked_only",
             "1 if the figures leave out blocked traffic, with no holdout.", labels,
             row.unblocked_only);
  scrape.Add("cutoffd_window_start_timestamp_seconds", "Where the quality window starts.", labels,
             UnixSeconds(row.span.start));
  scrape.Add("cutoffd_window_end_timestamp_seconds", "Where the quality window ends.", labels,
             UnixSeconds(row.span.end));
}

}  // namespace

void AddMonitorMetrics(Scrape& scrape, const MonitorReport& monitor) {
  const Labels labels{{"monitor", monitor.name}};
  scrape.Add("cutoffd_clock_timestamp_seconds", "The event time that windows are placed by.",
             labels, UnixSeconds(monitor.clock));
  scrape.Add("cutoffd_caught_up", "Whether none of the monitor's partitions has a backlog.", labels,
             monitor.caught_up);
  scrape.Add("cutoffd_history_memory_bytes", "Memory held by the monitor's histograms.", labels,
             static_cast<double>(monitor.histogram_bytes));
  AddCounts(scrape, monitor, labels);
  const auto of_row = [&](const auto& row) {
    return With(With(labels, "segment", row.segment), "window", row.window);
  };
  for (const TrafficRow& row : monitor.traffic) AddTraffic(scrape, monitor, row, of_row(row));
  for (const QualityRow& row : monitor.quality) {
    AddQuality(scrape, monitor, row, With(of_row(row), "basis", Name(row.basis)));
  }
}

}  // namespace cutoffd
