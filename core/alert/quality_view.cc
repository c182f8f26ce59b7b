#include "core/alert/quality_view.h"

#include <fmt/core.h>

#include <algorithm>

namespace cutoffd {

LabeledWindow QualityView::Over(Span span, SegmentId segment) const {
  span = history_->Kept(history_->Quality().Widen(span));
  LabeledWindow labeled{.span = span, .reading = Read(forecaster_.Take(segment, span), *spec_)};
  labeled.sweep = labeled.reading.evidence.ToSweep();
  return labeled;
}

LabeledWindow QualityView::Without(const LabeledWindow& window, Span part) const {
  Excerpt excerpt = forecaster_.Take(kAllSegment, {window.span.start, part.start});
  excerpt.cells += forecaster_.Take(kAllSegment, {part.end, window.span.end}).cells;
  LabeledWindow labeled{window.name, window.span, Read(excerpt, *spec_)};
  labeled.sweep = labeled.reading.evidence.ToSweep();
  return labeled;
}

const LabeledWindow& QualityView::Of(const WindowSpec& window, Basis basis, SegmentId segment) {
  const auto [known, added] = read_.try_emplace({window.length, basis, segment});
  if (added) {
    known->second =
        Over(history_->Locate(basis == Basis::kMature
                                  ? Window::Mature(window.length, spec_->maturity.value())
                                  : Window::Observed(window.length)),
             segment);
    known->second.name = fmt::format("the {} {} window", Name(basis), window.name);
  }
  return known->second;
}

const LabeledWindow& QualityView::Longest(SegmentId segment) {
  return Of(spec_->QualityWindowsByLength().back(),
            spec_->maturity ? Basis::kMature : Basis::kObserved, segment);
}

const LabeledWindow& QualityView::Week() {
  for (const WindowSpec& window : spec_->QualityWindowsByLength()) {
    if (window.length < kWeek) continue;
    const LabeledWindow& labeled = Of(window, spec_->maturity ? Basis::kMature : Basis::kObserved);
    if (labeled.sweep.IsEnough()) return labeled;
  }
  return Longest();
}

const LabeledWindow& QualityView::Freshest() {
  for (const WindowSpec& window : spec_->QualityWindowsByLength()) {
    const LabeledWindow& labeled =
        Of(window, spec_->unlabeled == Unlabeled::kUnknown ? Basis::kObserved : Basis::kMature);
    if (labeled.sweep.IsEnough()) return labeled;
  }
  return Longest();
}

}  // namespace cutoffd
