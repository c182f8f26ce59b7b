#include "daemon/export/report_json.h"

#include "daemon/export/evaluation_json.h"

namespace cutoffd {
namespace {

void WriteSpan(JsonWriter& json, const auto& row) {
  json.Key("segment").Value(row.segment);
  if (!row.window.empty()) json.Key("window").Value(row.window);
  json.Key("start").Value(row.span.start);
  json.Key("end").Value(row.span.end);
  json.Key("events").Value(row.events);
}

void WriteDelays(JsonWriter& json, const DelayReport& delays) {
  json.Key("class").Value(delays.positive ? "positive" : "negative");
  json.Key("flagged").Value(delays.flagged);
  json.Key("reports").Value(delays.reports);
  json.Key("prior_share").Value(delays.prior_share);
  json.Key("after_maturity").Value(delays.after_maturity);
  json.Key("age").Array(delays.shares,
                        [&](const auto& point) { json.Value(Seconds(point.first)); });
  json.Key("share").Array(delays.shares, [&](const auto& point) { json.Value(point.second); });
}

void WriteAtEqualAge(JsonWriter& json, const AtEqualAge& figure) {
  json.Object([&] {
    json.Key("own").Value(figure.own);
    json.Key("previous").Value(figure.previous);
    json.Key("finding").Value(Name(figure.finding));
  });
}

void WriteVersion(JsonWriter& json, const VersionReport& version,
                  std::span<const PointSpec> points) {
  json.Key("version").Value(version.name);
  json.Key("since").Value(version.since);
  json.Key("previous").Value(version.previous);
  WriteAtEqualAge(json.Key("roc_auc"), version.roc_auc);
  WritePoints(json, points, [&](size_t tier) {
    const VersionPoint& point = version.points[tier];
    json.Key("approved").Value(point.approved);
    json.Key("flagged_rate").Value(point.flagged_rate);
    json.Key("previous_flagged_rate").Value(point.previous_flagged_rate);
    json.Key("matching_threshold").Value(point.matching_threshold);
    WriteAtEqualAge(json.Key("precision"), point.precision);
    WriteAtEqualAge(json.Key("recall"), point.recall);
  });
}

void WriteAdvice(JsonWriter& json, const PointAdvice& advice) {
  json.Key("action").Value(Name(advice.action));
  json.Key("threshold").Value(advice.threshold);
  json.Key("reason").Value(advice.reason);
  json.Key("version").Value(advice.version);
  json.Key("basis").ValueOrNull(advice.basis ? Name(*advice.basis) : "");
  json.Key("window").ValueOrNull(advice.window);
}

void WriteChange(JsonWriter& json, const AuditEntry& change) {
  const auto write = [&](std::string_view key, const SettingValue& value) {
    value.number ? json.Key(key).Value(value.number) : json.Key(key).Value(value.text);
  };
  json.Key("time").Value(change.time);
  json.Key("what").Value(change.what);
  json.Key("point").ValueOrNull(change.point);
  write("from", change.from);
  write("to", change.to);
}

void WriteAlertKey(JsonWriter& json, const AlertKey& key) {
  json.Key("alert").Value(key.alert);
  json.Key("segment").Value(key.segment);
  json.Key("point").ValueOrNull(key.point);
}

void WriteCounts(JsonWriter& json, const Counts& counts) {
  json.Key("scores").Value(counts.scores);
  json.Key("duplicates").Value(counts.duplicates);
  json.Key("labels").Value(counts.labels);
  json.Key("unmatched_labels").Value(counts.unmatched_labels);
  json.Key("late_labels").Value(counts.late_labels);
  json.Key("missing_amounts").Value(counts.missing_amounts);
  json.Key("rejected").Object([&] {
    for (size_t reason = 0; reason < kRejectionNames.size(); ++reason) {
      json.Key(kRejectionNames.at(reason)).Value(counts.Rejected(reason));
    }
  });
}

void WriteRows(JsonWriter& json, const MonitorReport& monitor) {
  json.Key("traffic").Objects(monitor.traffic, [&](const TrafficRow& row) {
    WriteSpan(json, row);
    WritePoints(json, monitor.points, [&](size_t tier) {
      json.Key("flagged").Value(row.points[tier].flagged);
      json.Key("flagged_rate").Value(row.points[tier].FlaggedRate());
    });
  });
  json.Key("quality").Objects(monitor.quality,
                              [&](const auto& row) { WriteQuality(json, row, monitor.points); });
  json.Key("flagged_bands").Objects(monitor.traffic, [&](const TrafficRow& row) {
    json.Key("segment").Value(row.segment);
    json.Key("window").Value(row.window);
    json.Key("points").Object([&] {
      for (size_t tier = 0; tier < row.points.size(); ++tier) {
        json.Key(monitor.points[tier].name)
            .ObjectOf(row.points[tier].band, [&](const RateBand& band) {
              json.Key("expected").Value(band.expected);
              json.Key("lower").Value(band.lower);
              json.Key("upper").Value(band.upper);
            });
      }
    });
  });
  json.Key("alert_states").Objects(monitor.alert_statuses, [&](const AlertStatus& status) {
    constexpr std::array kStates = {"too_little_data", "ok", "firing"};
    WriteAlertKey(json, status.key);
    json.Key("state").Value(kStates.at(static_cast<size_t>(status.state)));
  });
}

}  // namespace

void WriteQuality(JsonWriter& json, const QualityRow& row, std::span<const PointSpec> points) {
  WriteSpan(json, row);
  json.Key("basis").Value(Name(row.basis));
  json.Key("blocked").Value(row.blocked);
  json.Key("label_coverage").Value(row.LabelCoverage());
  json.Key("covers").Value(row.unblocked_only ? "unblocked" : "all");
  json.Key("unobserved_share").Value(row.Unobserved());
  json.Key("label_completeness").Object([&] {
    json.Key("positive").Value(row.completeness.positives);
    json.Key("negative").Value(row.completeness.negatives);
  });
  json.Key("prior_share").Value(row.completeness.prior_share);
  if (row.basis == Basis::kObserved) json.Key("biased").Value(row.completeness.IsLopsided());
  WriteEvaluation(json, row.evaluation, points);
}

void WriteMonitorSummary(JsonWriter& json, const MonitorReport& monitor) {
  json.Key("name").Value(monitor.name);
  json.Key("clock").Value(
      std::chrono::floor<std::chrono::seconds>(monitor.clock).time_since_epoch().count());
  json.Key("caught_up").Value(monitor.caught_up);
  json.Key("counts").Object([&] { WriteCounts(json, monitor.counts); });
  WritePoints(json, monitor.points, [&](size_t tier) {
    const PointSpec& point = monitor.points[tier];
    json.Key("threshold").Value(point.threshold.Uniform());
    json.Key("approved_by").ValueOrNull(point.approved_by);
    json.Key("approved_for").Array(point.approved_for, [&](const std::string& v) {
      json.Value(v);
    });
  });
  json.Key("advice").Object([&] {
    for (size_t tier = 0; tier < monitor.advice.size(); ++tier)
      json.Key(monitor.points[tier].name).Object([&] { WriteAdvice(json, monitor.advice[tier]); });
  });
  json.Key("label_delays").Objects(monitor.delays, [&](const auto& delays) {
    WriteDelays(json, delays);
  });
  json.Key("alerts").Objects(monitor.alerts, [&](const Episode& episode) {
    WriteAlertKey(json, episode.key);
    json.Key("since").Value(episode.since);
    json.Key("until").Value(episode.until);
    json.Key("summary").Value(episode.summary);
  });
  json.Key("versions").Objects(monitor.versions, [&](const auto& v) {
    WriteVersion(json, v, monitor.points);
  });
  json.Key("changes").Objects(monitor.changes,
                              [&](const auto& change) { WriteChange(json, change); });
  json.Key("missing_bases").Objects(monitor.missing_bases, [&](const MissingBasis& missing) {
    json.Key("basis").Value(Name(missing.basis));
    json.Key("reason").Value(missing.reason);
    json.Key("expected").Value(missing.expected);
  });
}

std::string ReportJson(std::span<const MonitorReport> monitors) {
  JsonWriter json;
  json.Object([&] {
    json.Key("monitors").Objects(monitors, [&](const auto& monitor) {
      WriteMonitorSummary(json, monitor);
      WriteRows(json, monitor);
    });
  });
  return json.Finish();
}

}  // namespace cutoffd
