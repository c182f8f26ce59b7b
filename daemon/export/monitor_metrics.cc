#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/report/audit.h"
#include "daemon/export/metrics.h"
#include "daemon/text/printable.h"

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
  for (size_t tier = 0; tier < monitor.points.size(); ++tier) {
    scrape.AddCount("cutoffd_flagged_total", "Scores at or above the threshold then in force.",
                    With(labels, "point", monitor.points[tier].name), monitor.flagged[tier]);
  }
}

void AddThresholds(Scrape& scrape, const MonitorReport& monitor, const Labels& labels) {
  for (const TrafficRow& row : monitor.traffic) {
    if (row.window != monitor.traffic[0].window) continue;
    for (size_t tier = 0; tier < row.points.size(); ++tier) {
      scrape.Add("cutoffd_threshold", "The threshold in force, where the segment has one.",
                 With(With(labels, "segment", row.segment), "point", monitor.points[tier].name),
                 row.points[tier].threshold);
    }
  }
}

void AddAdvice(Scrape& scrape, const MonitorReport& monitor, const Labels& labels) {
  for (size_t tier = 0; tier < monitor.advice.size(); ++tier) {
    const PointAdvice& advice = monitor.advice[tier];
    const Labels own = With(labels, "point", monitor.points[tier].name);
    for (const PointAdvice::Action action : kActions) {
      scrape.Add("cutoffd_advice", "1 for the action that is advised, and 0 for the others.",
                 With(own, "action", Name(action)), advice.action == action);
    }
    scrape.Add("cutoffd_advised_threshold",
               "The threshold to run. Absent where that is unknown, or is to flag nothing.", own,
               advice.threshold);
  }
}

void AddVersions(Scrape& scrape, const MonitorReport& monitor, const Labels& labels) {
  for (const VersionReport& version : monitor.versions) {
    const std::string segment = VersionSegment(version.name);
    // A retired version's series go when its windows are empty.
    if (std::ranges::count(monitor.traffic, segment, &TrafficRow::segment) == 0) continue;
    const auto compare = [&](const Labels& own, std::string_view figure, const AtEqualAge& pair) {
      if (pair.finding == AtEqualAge::Finding::kUnknown) return;
      scrape.Add("cutoffd_version_gain",
                 "A version's figure less the previous one's, at equal label age.",
                 With(own, "figure", figure), pair.own.value() - pair.previous.value());
    };
    compare(With(labels, "segment", segment), "roc_auc", version.roc_auc);
    for (size_t tier = 0; tier < version.points.size(); ++tier) {
      const Labels own = With(With(labels, "segment", segment), "point", monitor.points[tier].name);
      scrape.Add(
          "cutoffd_matching_threshold",
          "The threshold at which this version would flag the share that the previous one did.",
          own, version.points[tier].matching_threshold);
      scrape.Add("cutoffd_version_approved", "Whether the version is in the point's approved_for.",
                 own, version.points[tier].approved);
      compare(own, "precision", version.points[tier].precision);
      compare(own, "recall", version.points[tier].recall);
    }
  }
}

void AddDelays(Scrape& scrape, const MonitorReport& monitor, const Labels& labels) {
  for (const DelayReport& delays : monitor.delays) {
    const Labels own = With(With(labels, "class", delays.positive ? "positive" : "negative"),
                            "flagged", delays.flagged ? "true" : "false");
    for (const auto& [age, share] : delays.shares) {
      scrape.Add("cutoffd_label_delay_ratio",
                 "The share of labels that have come by this age, of those at maturity.",
                 With(own, "age_seconds", fmt::format("{}", Seconds(age))), share);
    }
  }
}

void AddChanges(Scrape& scrape, const MonitorReport& monitor, const Labels& labels) {
  constexpr size_t kChangesShown = 20;
  std::set<std::array<std::string, 4>> shown;
  for (auto it = monitor.changes.rbegin();
       it != monitor.changes.rend() && shown.size() < kChangesShown; ++it) {
    const std::string from = Printable(it->from.Text());
    const std::string to = Printable(it->to.Text());
    if (!shown.insert({it->what, it->point, from, to}).second) continue;
    scrape.Add("cutoffd_change_timestamp_seconds", "When a setting or the model version changed.",
               With(With(With(With(labels, "what", it->what), "point", it->point), "from", from),
                    "to", to),
               UnixSeconds(it->time));
  }
}

void AddAlerts(Scrape& scrape, const MonitorReport& monitor, const Labels& labels) {
  std::set<std::string_view> listed;
  for (const TrafficRow& row : monitor.traffic) listed.insert(row.segment);
  for (const auto& [key, state] : monitor.alert_statuses) {
    // These go with a segment's other series, once its windows are empty.
    if (state != AlertState::kFiring && !listed.contains(key.segment)) continue;
    Labels own = With(With(labels, "segment", key.segment), "alert", key.alert);
    if (!key.point.empty()) own = With(own, "point", key.point);
    scrape.Add("cutoffd_alert", "Whether the alert is firing.", own, state == AlertState::kFiring);
    scrape.Add("cutoffd_alert_lacks_data", "Whether the alert has too little data to judge.", own,
               state == AlertState::kTooLittleData);
  }
}

void AddTraffic(Scrape& scrape, const MonitorReport& monitor, const TrafficRow& row,
                const Labels& labels) {
  scrape.AddCount("cutoffd_window_events", "Events scored in the window.", labels, row.events);
  for (size_t tier = 0; tier < row.points.size(); ++tier) {
    scrape.Add("cutoffd_flagged_ratio", "The share of the window's events that were flagged.",
               With(labels, "point", monitor.points[tier].name), row.points[tier].FlaggedRate());
    if (const std::optional<RateBand>& band = row.points[tier].band) {
      const Labels own = With(labels, "point", monitor.points[tier].name);
      scrape.Add("cutoffd_flagged_expected_ratio",
                 "The share that the baseline expects to be flagged.", own, band->expected);
      constexpr std::string_view kHelp =
          "The flagged shares beyond which flagged_rate_shift fires.";
      scrape.Add("cutoffd_flagged_band_ratio", kHelp, With(own, "bound", "lower"), band->lower);
      scrape.Add("cutoffd_flagged_band_ratio", kHelp, With(own, "bound", "upper"), band->upper);
    }
  }
  for (const ScoreBand& band : row.bands) {
    scrape.AddCount(
        "cutoffd_score_band_events", "Events in the window from this score up to the next band's.",
        With(labels, "from", std::isinf(band.from) ? "-Inf" : fmt::format("{}", band.from)),
        band.events);
  }
}

Labels LabelsOf(const MonitorReport& monitor, const auto& row) {
  return {{"monitor", monitor.name}, {"segment", row.segment}, {"window", row.window}};
}

void AddQuality(Scrape& scrape, const MonitorReport& monitor, bool of_all) {
  for (const QualityRow& row : monitor.quality) {
    if ((row.segment == kAllSegmentName) != of_all) continue;
    AddQualityMetrics(scrape, monitor, row, With(LabelsOf(monitor, row), "basis", Name(row.basis)));
  }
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
  AddThresholds(scrape, monitor, labels);
  AddAdvice(scrape, monitor, labels);
  AddVersions(scrape, monitor, labels);
  AddDelays(scrape, monitor, labels);
  AddChanges(scrape, monitor, labels);
  AddAlerts(scrape, monitor, labels);
  for (const TrafficRow& row : monitor.traffic)
    AddTraffic(scrape, monitor, row, LabelsOf(monitor, row));
  AddQuality(scrape, monitor, /*of_all=*/true);
}

std::shared_ptr<const LastingSeries> SegmentQualitySeries(std::span<const MonitorReport> monitors) {
  Scrape scrape;
  for (const MonitorReport& monitor : monitors) AddQuality(scrape, monitor, /*of_all=*/false);
  return std::make_shared<const LastingSeries>(std::move(scrape));
}

}  // namespace cutoffd
