#pragma once

#include <span>

#include "core/analysis/evaluation.h"
#include "daemon/text/json_writer.h"

// Each of these writes members of the object that is open. See docs/report.md.
namespace cutoffd {

void WriteEvaluation(JsonWriter& json, const Evaluation& evaluation,
                     std::span<const PointSpec> points);

void WriteCurve(JsonWriter& json, std::span<const Cut> curve);

// "points": an object for each point, whose members are written for its tier.
void WritePoints(JsonWriter& json, std::span<const PointSpec> points, const auto& write_members) {
  json.Key("points").Object([&] {
    for (size_t tier = 0; tier < points.size(); ++tier) {
      json.Key(points[tier].name).Object([&] { write_members(tier); });
    }
  });
}

}  // namespace cutoffd
