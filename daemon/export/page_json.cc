#include "daemon/export/page_json.h"

#include <algorithm>

#include "daemon/export/evaluation_json.h"
#include "daemon/export/report_json.h"

namespace cutoffd {
namespace {

void WriteOverview(JsonWriter& json, const MonitorReport& monitor) {
  WriteMonitorSummary(json, monitor);
  std::vector<std::string_view> segments;
  for (const TrafficRow& row : monitor.traffic) {
    if (segments.empty() || segments.back() != row.segment) segments.emplace_back(row.segment);
  }
  json.Key("segments").Values(segments);
  json.Key("windows").Values(monitor.quality_windows);
  json.Key("views").Objects(monitor.quality, [&](const QualityRow& row) {
    json.Key("segment").Value(row.segment);
    json.Key("window").Value(row.window);
    json.Key("basis").Value(Name(row.basis));
    json.Key("start").Value(row.span.start);
    json.Key("end").Value(row.span.end);
    json.Key("events").Value(row.events);
  });
}

void WritePlot(JsonWriter& json, const Plot& plot, std::span<const PointSpec> points, size_t tier,
               bool has_amounts) {
  const auto costs_of = [&](size_t of) {
    return of < points.size() ? points[of].costs.value_or(Costs()) : Costs();
  };
  json.Key("point").ValueOrNull(points.empty() ? "" : points[tier].name);
  json.Key("has_amounts").Value(has_amounts);
  json.Key("costs").Object([&] {
    json.Key("cost_fp").Value(costs_of(tier).false_positive.fixed);
    json.Key("cost_fn").Value(costs_of(0).false_negative.fixed);
    json.Key("cost_fn_per_amount").Value(costs_of(0).false_negative.per_amount);
  });
  WriteCurve(json, plot.curve);
  json.Key("cost_of_flagging_nothing").Value(plot.cost_of_flagging_nothing);
  json.Key("cost_slopes").Object([&] {
    json.Key("cost_fp").Values(plot.per_false_positive);
    json.Key("cost_fn").Values(plot.per_false_negative);
    json.Key("cost_fn_per_amount").Values(plot.per_missed_amount);
  });
  json.Key("histogram").Object([&] {
    json.Key("logarithmic").Value(plot.histogram.logarithmic);
    json.Key("from").Values(plot.histogram.edges);
    json.Key("positives").Values(plot.histogram.positives);
    json.Key("negatives").Values(plot.histogram.negatives);
  });
}

}  // namespace

std::string OverviewJson(std::span<const MonitorReport> monitors) {
  JsonWriter json;
  json.Object([&] {
    json.Key("monitors").Objects(monitors, [&](const auto& monitor) {
      WriteOverview(json, monitor);
    });
  });
  return json.Finish();
}

std::string AnswerJson(const Inquiry& inquiry, const Answer& answer) {
  JsonWriter json;
  json.Object([&] {
    json.Key("monitor").Value(inquiry.spec.name);
    WriteQuality(json, answer.row, inquiry.spec.points);
    WritePlot(json, answer.plot, inquiry.spec.points, inquiry.tier, inquiry.spec.has_amounts);
  });
  return json.Finish();
}

std::string FileAnswerJson(const Assessment& assessment) {
  Evaluation figures = assessment.evaluation;
  figures.calibration.value().isotonic.clear();  // It grows with the file, and is not drawn.
  JsonWriter json;
  json.Object([&] {
    json.Key("note").Value(kIndependenceNote);
    WriteEvaluation(json, figures, {&assessment.point, 1});
    WritePlot(json, assessment.plot.value(), {&assessment.point, 1}, 0,
              figures.positives.amount > 0);
  });
  return json.Finish();
}

std::string FlaggedJson(const FlaggedHours& hours) {
  JsonWriter json;
  const auto write_point = [&](const std::vector<FlaggedHour>& own) {
    json.Key("time").Array(own, [&](const FlaggedHour& hour) { json.Value(hour.start); });
    json.Key("rate").Array(own, [&](const FlaggedHour& hour) { json.Value(hour.rate); });
    const auto column = [&](std::string_view name, double RateBand::* member) {
      json.Key(name).Array(own, [&](const FlaggedHour& hour) {
        hour.band ? json.Value(*hour.band.*member) : json.Null();
      });
    };
    column("expected", &RateBand::expected);
    column("lower", &RateBand::lower);
    column("upper", &RateBand::upper);
  };
  json.Object([&] {
    for (const auto& point : hours)
      json.Key(point.first).Object([&] { write_point(point.second); });
  });
  return json.Finish();
}

std::string SavedJson(const SavedPage& page) {
  JsonWriter json;
  json.Object([&] {
    json.Key("title").Value(page.title);
    json.Key("warnings").Values(page.warnings);
    json.Key("monitors")
        .Objects(std::span(page.monitor ? &*page.monitor : nullptr, page.monitor ? 1 : 0),
                 [&](const auto& monitor) { WriteOverview(json, monitor); });
    json.Key("answers").Array(page.answers, [&](const std::string& answer) { json.Raw(answer); });
    json.Key("trails").Object([&] {
      for (const auto& [segment, hours] : page.flagged) json.Key(segment).Raw(hours);
    });
  });
  return json.Finish();
}

}  // namespace cutoffd
