#include "daemon/export/metrics.h"

namespace cutoffd {
namespace {

using Labels = Scrape::Labels;

void AddInterval(Scrape& scrape, std::string_view name, const Labels& labels,
                 const std::optional<Interval>& interval) {
  if (!interval) return;
  constexpr std::string_view kHelp = "The ends of the figure's 95% interval.";
  scrape.Add(name, kHelp, With(labels, "bound", "lower"), interval->front());
  scrape.Add(name, kHelp, With(labels, "bound", "upper"), interval->back());
}

void AddRange(Scrape& scrape, std::string_view name, std::string_view help, const Labels& labels,
              const std::optional<ThresholdRange>& range) {
  if (!range) return;
  scrape.Add(name, help, With(labels, "bound", "lower"), range->lowest);
  scrape.Add(name, help, With(labels, "bound", "upper"), range->highest);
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

void AddPoint(Scrape& scrape, const PointEvaluation& point, bool has_limits, const Labels& labels,
              bool whole) {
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
  for (const Rule rule : {Rule::kRecommended, Rule::kEmpirical, Rule::kAnalytic}) {
    AddOptimum(scrape, point.advice.By(rule), With(labels, "rule", Name(rule)), whole);
  }
  if (point.held_out) {
    scrape.Add(
        "cutoffd_held_out_saving",
        "What the recommended threshold saves in the window, on events that did not choose it.",
        labels, point.held_out->Saving());
  }
  if (!whole) return;
  scrape.Add("cutoffd_amount_recall_ratio", "The share of the positives' amount that was flagged.",
             labels, cut.AmountRecall());
  if (point.advice.miss || (has_limits && point.advice.By(Rule::kConstrained))) {
    scrape.Add("cutoffd_limits_reachable", "Whether any threshold meets the point's limits.",
               labels, !point.advice.miss);
  }
  AddInterval(scrape, "cutoffd_precision_interval_ratio", labels, point.intervals.precision);
  AddInterval(scrape, "cutoffd_recall_interval_ratio", labels, point.intervals.recall);
  AddInterval(scrape, "cutoffd_cost_interval", labels, point.intervals.cost);
  AddRange(scrape, "cutoffd_near_optimal_threshold",
           "The ends of the thresholds that cost within 1% of the least, or are recommended.",
           labels, point.advice.near_optimal);
  AddRange(scrape, "cutoffd_recommended_threshold_interval",
           "The ends of the recommended threshold's 95% interval.", labels,
           point.recommended_interval);
}

}  // namespace

void AddQualityMetrics(Scrape& scrape, const MonitorReport& monitor, const QualityRow& row,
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
    AddPoint(scrape, figures.points[tier], !monitor.points[tier].limits.Empty(),
             With(labels, "point", monitor.points[tier].name), whole);
  }
  if (!whole) return;
  AddInterval(scrape, "cutoffd_roc_auc_interval", labels, figures.roc_auc_interval);
  constexpr std::string_view kCompleteness =
      "The share that has come of the labels expected by maturity.";
  scrape.Add("cutoffd_label_completeness_ratio", kCompleteness, With(labels, "class", "positive"),
             row.completeness.positives);
  scrape.Add("cutoffd_label_completeness_ratio", kCompleteness, With(labels, "class", "negative"),
             row.completeness.negatives);
  scrape.Add("cutoffd_estimate_prior_ratio",
             "The share of the estimated positives that is assumed, not learned.", labels,
             row.completeness.prior_share);
  scrape.Add("cutoffd_unobserved_ratio",
             "The share of events that were blocked, with no holdout to stand in.", labels,
             row.Unobserved());
  scrape.Add("cutoffd_partial_auc", "ROC AUC up to a false-positive rate of 0.1; chance is 0.5.",
             labels, figures.partial_auc);
  scrape.Add("cutoffd_brier_score", "The mean squared error of the probabilities.", labels,
             figures.brier);
  scrape.Add("cutoffd_calibration_error", "The mean gap between predicted and observed shares.",
             labels, figures.calibration_error);
  scrape.Add("cutoffd_positive_events", "Positives in the window, weighted.", labels,
             figures.positives.weight);
  scrape.Add("cutoffd_negative_events", "Negatives in the window, weighted.", labels,
             figures.negatives.weight);
  scrape.AddCount("cutoffd_blocked_events", "Blocked events in the window.", labels, row.blocked);
  scrape.Add("cutoffd_unblocked_only",
             "1 if the figures leave out blocked traffic, with no holdout.", labels,
             row.unblocked_only);
  scrape.Add("cutoffd_window_start_timestamp_seconds", "Where the quality window starts.", labels,
             UnixSeconds(row.span.start));
  scrape.Add("cutoffd_window_end_timestamp_seconds", "Where the quality window ends.", labels,
             UnixSeconds(row.span.end));
}

}  // namespace cutoffd
