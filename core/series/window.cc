#include "core/series/window.h"

#include <algorithm>

namespace cutoffd {
namespace {

Duration WidestStep(Duration length, Duration limit) {
  Duration step = kSliceWidths.front();
  for (const Duration width : kSliceWidths) {
    if (width <= limit && length % width == Duration::zero()) step = width;
  }
  return step;
}

}  // namespace

Window Window::Traffic(Duration length) { return {length, WidestStep(length, length / 24), {}}; }

Window Window::Observed(Duration length) { return {length, WidestStep(length, length / 7), {}}; }

Window Window::Mature(Duration length, Duration maturity) {
  return {length, WidestStep(length, std::max(length, maturity) / 7), maturity};
}

Span Window::At(Time clock) const {
  const Time end = lag ? FloorTo(clock - *lag, step) : FloorTo(clock, step) + step;
  return {end - length, end};
}

}  // namespace cutoffd
