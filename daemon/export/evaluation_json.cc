#include "daemon/export/evaluation_json.h"

#include <functional>

namespace cutoffd {
namespace {

void WriteInterval(JsonWriter& json, const std::optional<Interval>& interval) {
  interval ? json.Array(*interval, [&](double end) { json.Value(end); }) : json.Null();
}

void WriteRange(JsonWriter& json, const std::optional<ThresholdRange>& maybe) {
  json.ObjectOf(maybe, [&](const ThresholdRange& range) {
    json.Key("lowest").Value(range.lowest);
    json.Key("highest").Value(range.highest);
  });
}

void WriteCut(JsonWriter& json, const std::optional<Cut>& maybe,
              const CutIntervals* intervals = nullptr) {
  json.ObjectOf(maybe, [&](const Cut& cut) {
    json.Key("threshold").Value(cut.threshold);
    json.Key("tp").Value(cut.tp);
    json.Key("fp").Value(cut.fp);
    json.Key("tn").Value(cut.tn);
    json.Key("fn").Value(cut.fn);
    json.Key("precision").Value(cut.Precision());
    json.Key("recall").Value(cut.Recall());
    json.Key("amount_recall").Value(cut.AmountRecall());
    json.Key("fpr").Value(cut.Fpr());
    json.Key("cost").Value(cut.cost);
    json.Key("flagged_per_day").Value(cut.flagged_per_day);
    if (intervals == nullptr) return;
    WriteInterval(json.Key("precision_interval"), intervals->precision);
    WriteInterval(json.Key("recall_interval"), intervals->recall);
    WriteInterval(json.Key("cost_interval"), intervals->cost);
  });
}

void WriteMiss(JsonWriter& json, const Miss& miss) {
  WriteCut(json.Key("nearest"), miss.nearest);
  json.Key("best").Object([&] {
    for (const Limit limit : kLimits) {
      if (miss.best[limit]) json.Key(Name(limit)).Value(miss.best[limit]);
    }
  });
}

void WritePoint(JsonWriter& json, const PointEvaluation& point) {
  const Advice& advice = point.advice;
  WriteCut(json.Key("deployed"), point.deployed, &point.intervals);
  json.Key("optimal").Object([&] {
    for (const Rule rule : kRules) WriteCut(json.Key(Name(rule)), advice.By(rule));
  });
  json.Key("not_recommended").ValueOrNull(advice.withheld);
  json.Key("recommended_for").Value(point.version);
  WriteRange(json.Key("near_optimal"), advice.near_optimal);
  WriteRange(json.Key("recommended_interval"), point.recommended_interval);
  json.Key("limits_missed").ObjectOf(advice.miss, [&](const Miss& miss) { WriteMiss(json, miss); });
  const std::optional<HeldOut>& held_out = point.held_out;
  json.Key("held_out_saving").Value(held_out ? std::optional(held_out->Saving()) : std::nullopt);
  json.Key("held_out_saving_ratio").Value(held_out ? held_out->SavingRatio() : std::nullopt);
  json.Key("held_out_on").ValueOrNull(held_out ? Name(held_out->on) : "");
}

void WriteCalibration(JsonWriter& json, const Calibration& calibration) {
  const auto write_band = [&](const Band& band) {
    json.Key("from").Value(band.from);
    json.Key("weight").Value(band.Weight());
    json.Key("predicted").Value(band.predicted);
    json.Key("observed").Value(band.Observed());
  };
  json.Key("reliability").Objects(calibration.reliability, write_band);
  json.Key("isotonic").Objects(calibration.isotonic, write_band);
  json.Key("platt").ObjectOf(calibration.platt, [&](const Platt& platt) {
    json.Key("intercept").Value(platt.intercept);
    json.Key("slope").Value(platt.slope);
  });
}

}  // namespace

void WriteEvaluation(JsonWriter& json, const Evaluation& evaluation,
                     std::span<const PointSpec> points) {
  json.Key("positives").Value(evaluation.positives.weight);
  json.Key("negatives").Value(evaluation.negatives.weight);
  json.Key("prevalence").Value(evaluation.Prevalence());
  json.Key("roc_auc").Value(evaluation.roc_auc);
  WriteInterval(json.Key("roc_auc_interval"), evaluation.roc_auc_interval);
  json.Key("roc_auc_standard_error").Value(evaluation.roc_auc_standard_error);
  json.Key("roc_auc_error_bound").Value(evaluation.roc_auc_error_bound);
  json.Key("partial_auc").Value(evaluation.partial_auc);
  json.Key("average_precision").Value(evaluation.average_precision);
  json.Key("brier").Value(evaluation.brier);
  json.Key("calibration_error").Value(evaluation.calibration_error);
  if (evaluation.calibration) {
    json.Key("calibration").Object([&] { WriteCalibration(json, *evaluation.calibration); });
  }
  WritePoints(json, points, [&](size_t tier) { WritePoint(json, evaluation.points[tier]); });
}

void WriteCurve(JsonWriter& json, std::span<const Cut> curve) {
  const auto column = [&](std::string_view name, auto figure) {
    json.Key(name).Array(curve, [&](const Cut& cut) { json.Value(std::invoke(figure, cut)); });
  };
  json.Key("curve").Object([&] {
    column("threshold", &Cut::threshold);
    column("tp", &Cut::tp);
    column("fp", &Cut::fp);
    column("recall", &Cut::Recall);
    column("fpr", &Cut::Fpr);
    column("precision", &Cut::Precision);
    column("amount_recall", &Cut::AmountRecall);
    column("cost", &Cut::cost);
    column("flagged_per_day", &Cut::flagged_per_day);
  });
}

}  // namespace cutoffd
