#include "core/series/window.h"

#include <algorithm>

namespace cutoffd {
namespace {

// In how many strides, at least, a window moves its own length. Finer ones take more slices.
constexpr int kTrafficStrides = 24;
constexpr int kQualityStrides = 7;

Duration WidestStride(Duration length, Duration limit) {
  Duration stride = kSliceWidths.front();
  for (const Duration width : kSliceWidths) {
    if (width <= limit && length % width == Duration::zero()) stride = width;
  }
  return stride;
}

}  // namespace

Window Window::Traffic(Duration length) {
  return {length, WidestStride(length, length / kTrafficStrides), {}};
}

Window Window::Observed(Duration length) {
  return {length, WidestStride(length, length / kQualityStrides), {}};
}

Window Window::Mature(Duration length, Duration maturity) {
  return {length, WidestStride(length, std::max(length, maturity) / kQualityStrides), maturity};
}

Span Window::At(Time clock) const {
  const Time end = lag ? FloorTo(clock - *lag, stride) : FloorTo(clock, stride) + stride;
  return {end - length, end};
}

}  // namespace cutoffd
