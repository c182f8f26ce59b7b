#include "core/alert/quality_view.h"

#include <fmt/core.h>

#include <algorithm>

namespace cutoffd {

Sighting QualityView::Over(Span span) const {
  span = history_->Kept(history_->Quality().Widen(span));
  Sighting sighting{.span = span, .reading = Read(history_->Take(kAllSegment, span), *spec_)};
  sighting.sweep = sighting.reading.evidence.ToSweep();
  return sighting;
}

const Sighting& QualityView::Of(const WindowSpec& window, Basis basis) {
  const auto [known, added] = read_.try_emplace({window.length, basis});
  if (added) {
    known->second = Over(history_->Locate(
        basis == Basis::kMature ? Window::Mature(window.length, spec_->maturity.value())
                                : Window::Observed(window.length)));
    known->second.name = fmt::format("the {} {} window", Name(basis), window.name);
  }
  return known->second;
}

const Sighting& QualityView::Longest() {
  return Of(spec_->QualityWindowsByLength().back(),
            spec_->maturity ? Basis::kMature : Basis::kObserved);
}

const Sighting& QualityView::Week() {
  for (const WindowSpec& window : spec_->QualityWindowsByLength()) {
    if (window.length < 7 * kDay) continue;
    const Sighting& sighting = Of(window, spec_->maturity ? Basis::kMature : Basis::kObserved);
    if (sighting.sweep.IsEnough()) return sighting;
  }
  return Longest();
}

const Sighting& QualityView::Freshest() {
  for (const WindowSpec& window : spec_->QualityWindowsByLength()) {
    const Sighting& sighting =
        Of(window, spec_->unlabeled == Unlabeled::kUnknown ? Basis::kObserved : Basis::kMature);
    if (sighting.sweep.IsEnough()) return sighting;
  }
  return Longest();
}

}  // namespace cutoffd
