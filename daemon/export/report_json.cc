#include "daemon/export/report_json.h"

#include "daemon/export/json_writer.h"

namespace cutoffd {
namespace {

void WriteCut(JsonWriter& json, const std::optional<Cut>& cut) {
  if (!cut) return json.Null();
  json.Object([&] {
    json.Key("threshold").Value(cut->threshold);
    json.Key("tp").Value(cut->tp);
    json.Key("fp").Value(cut->fp);
    json.Key("tn").Value(cut->tn);
    json.Key("fn").Value(cut->fn);
    json.Key("precision").Value(cut->Precision());
    json.Key("recall").Value(cut->Recall());
    json.Key("fpr").Value(cut->Fpr());
    json.Key("cost").Value(cut->cost);
  });
}

template <typename Point>
void WritePoints(JsonWriter& json, std::span<const PointReport> names,
                 const std::vector<Point>& points, const auto& write_members) {
  json.Key("points").Object([&] {
    for (size_t tier = 0; tier < points.size(); ++tier) {
      json.Key(names[tier].name).Object([&] { write_members(points[tier]); });
    }
  });
}

void WriteEvaluation(JsonWriter& json, const Evaluation& evaluation,
                     std::span<const PointReport> names) {
  json.Key("positives").Value(evaluation.positives);
  json.Key("negatives").Value(evaluation.negatives);
  json.Key("prevalence").Value(evaluation.Prevalence());
  json.Key("roc_auc").Value(evaluation.roc_auc);
  json.Key("roc_auc_error_bound").Value(evaluation.roc_auc_error_bound);
  json.Key("average_precision").Value(evaluation.average_precision);
  WritePoints(json, names, evaluation.points, [&](const PointEvaluation& point) {
    WriteCut(json.Key("deployed"), point.deployed);
    json.Key("optimal").Object([&] {
      WriteCut(json.Key("analytic"), point.analytic);
      WriteCut(json.Key("empirical"), point.empirical);
    });
  });
}

void WriteWindow(JsonWriter& json, const auto& row) {
  json.Key("segment").Value(row.segment);
  json.Key("window").Value(row.window);
  json.Key("start").Value(row.span.start);
  json.Key("end").Value(row.span.end);
  json.Key("events").Value(row.events);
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

void WriteMonitor(JsonWriter& json, const MonitorReport& monitor) {
  json.Key("name").Value(monitor.name);
  json.Key("clock").Value(
      std::chrono::floor<std::chrono::seconds>(monitor.clock).time_since_epoch().count());
  json.Key("caught_up").Value(monitor.caught_up);
  json.Key("counts").Object([&] { WriteCounts(json, monitor.counts); });
  json.Key("traffic").Objects(monitor.traffic, [&](const TrafficRow& row) {
    WriteWindow(json, row);
    WritePoints(json, monitor.points, row.points, [&](const PointTraffic& point) {
      json.Key("flagged").Value(point.flagged);
      json.Key("flagged_rate").Value(point.FlaggedRate());
    });
  });
  json.Key("quality").Objects(monitor.quality, [&](const QualityRow& row) {
    WriteWindow(json, row);
    json.Key("basis").Value(Name(row.basis));
    json.Key("blocked").Value(row.blocked);
    json.Key("label_coverage").Value(row.LabelCoverage());
    json.Key("covers").Value(row.unblocked_only ? "unblocked" : "all");
    WriteEvaluation(json, row.evaluation, monitor.points);
  });
  json.Key("missing_bases").Objects(monitor.missing_bases, [&](const MissingBasis& missing) {
    json.Key("basis").Value(Name(missing.basis));
    json.Key("reason").Value(missing.reason);
    json.Key("expected").Value(missing.expected);
  });
}

}  // namespace

std::string ReportJson(std::span<const MonitorReport> monitors) {
  JsonWriter json;
  json.Object([&] {
    json.Key("monitors").Objects(monitors, [&](const auto& monitor) {
      WriteMonitor(json, monitor);
    });
  });
  return json.Finish();
}

}  // namespace cutoffd
