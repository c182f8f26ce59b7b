#include "core/analysis/what_if.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/missing_bases.h"
#include "core/analysis/quality_row.h"
#include "core/forecast/forecaster.h"

namespace cutoffd {
namespace {

BadQuestion Lacking(const MissingBasis& missing) {
  return BadQuestion{
      fmt::format("there are no {} figures. {}", Name(missing.basis), missing.reason)};
}

size_t TierOf(const Question& question, const MonitorSpec& spec) {
  if (!question.point) return 0;
  const auto point = std::ranges::find(spec.points, *question.point, &PointSpec::name);
  if (point == spec.points.end()) throw BadQuestion("`point` is not one of the monitor's");
  return point - spec.points.begin();
}

void OverrideCosts(const Question& question, size_t tier, MonitorSpec& spec) {
  const bool prices_misses = question.cost_fn || question.cost_fn_per_amount;
  if (!question.cost_fp && !prices_misses) return;
  if (spec.points.empty()) throw BadQuestion("the monitor has no operating point to price");
  if (question.cost_fn_per_amount > 0.0 && !spec.has_amounts) {
    throw BadQuestion("`cost_fn_per_amount` needs the monitor to have `scores.fields.amount`");
  }
  std::optional<Costs>& first = spec.points[0].costs;
  if (!first && (tier > 0 || !question.cost_fp || !prices_misses)) {
    throw BadQuestion("the first point has no costs; ask about it with `cost_fp` and `cost_fn`");
  }
  Price& missed = (first ? *first : first.emplace()).false_negative;
  missed = {question.cost_fn.value_or(missed.fixed),
            question.cost_fn_per_amount.value_or(missed.per_amount)};
  std::optional<Costs>& own = spec.points[tier].costs;
  if (question.cost_fp) (own ? *own : own.emplace()).false_positive.fixed = *question.cost_fp;
}

}  // namespace

Inquiry Inquire(const Question& question, const MonitorSpec& spec, const History& history) {
  Inquiry inquiry{.spec = spec, .tier = TierOf(question, spec), .segment = question.segment};
  OverrideCosts(question, inquiry.tier, inquiry.spec);

  inquiry.basis = question.basis.value_or(spec.unlabeled == Unlabeled::kUnknown ? Basis::kObserved
                                                                                : Basis::kMature);
  for (const MissingBasis& missing : MissingBases(spec, history)) {
    // One that is only empty so far can be asked about.
    if (missing.basis != inquiry.basis || (missing.basis == Basis::kMature && spec.maturity))
      continue;
    throw Lacking(missing);
  }
  const std::optional<SegmentId> segment = history.SegmentTable().Find(question.segment);
  if (!segment) throw BadQuestion("`segment` is not one that the monitor has seen");
  if (question.from && question.to && *question.from >= *question.to) {
    throw BadQuestion("`from` must be before `to`");
  }

  const Timeline& timeline = history.Quality();
  const Time now = history.Clock();
  const Time oldest = std::min(history.Extent().start, now);
  Span span =
      timeline.Widen({question.from.value_or(oldest), question.to.value_or(now + Duration(1))});
  if (inquiry.basis == Basis::kMature) {
    const Time mature = now - spec.maturity.value();
    span.end = std::min(span.end, timeline.Widen({mature, mature}).start);
  }
  const Forecaster forecaster(spec, history);
  inquiry.excerpt = forecaster.Take(*segment, history.Kept(span));
  if (inquiry.basis != Basis::kEstimated || !forecaster.Missing()) {
    inquiry.grounds = GroundsReader(inquiry.spec, history, forecaster)
                          .Take(*segment, inquiry.excerpt.span, inquiry.basis);
  }
  if (inquiry.basis == Basis::kMature) return inquiry;
  if (!forecaster.Missing()) {
    inquiry.pending =
        *segment == kAllSegment ? forecaster.OfAll().In(span) : forecaster.Of(*segment).In(span);
  } else if (inquiry.basis == Basis::kEstimated) {
    throw Lacking(*forecaster.Missing());
  }
  return inquiry;
}

Answer AnswerTo(const Inquiry& inquiry, size_t resolution) {
  QualityRow row{.segment = inquiry.segment, .basis = inquiry.basis, .span = inquiry.excerpt.span};
  const Evidence evidence = FillQuality(row, Read(inquiry.excerpt, inquiry.spec),
                                        inquiry.pending ? &*inquiry.pending : nullptr,
                                        inquiry.spec.points, {.savings = false, .in_full = true});
  FinishRecommendations(row, evidence, inquiry.grounds, inquiry.spec);
  Plot plot = PlotOf(evidence, inquiry.spec.points, inquiry.tier, row.evaluation, resolution);
  return {std::move(row), std::move(plot)};
}

}  // namespace cutoffd
