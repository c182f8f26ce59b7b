#include "core/model/flagging.h"

#include "core/base/comparable.h"
#include "core/model/event.h"

namespace cutoffd {
namespace {

double ThresholdOfEvent(const Threshold& threshold, AttributeReader& attributes) {
  if (threshold.kind == Threshold::Kind::kUniform) return threshold.standard.value();
  if (threshold.kind == Threshold::Kind::kByValue) {
    const std::string_view value = attributes.Text();
    return threshold.For(Comparable(value.empty() ? kMissingValue : value));
  }
  const std::optional<double> carried = attributes.Number();
  return carried ? *carried : threshold.standard.value();
}

}  // namespace

TierSet FlaggingPoints(std::span<const PointSpec> points, double score,
                       AttributeReader& attributes) {
  unsigned flagging = 0;
  for (size_t tier = 0; tier < points.size(); ++tier) {
    if (score >= ThresholdOfEvent(points[tier].threshold, attributes)) flagging |= 1U << tier;
  }
  return static_cast<TierSet>(flagging);
}

}  // namespace cutoffd
