#pragma once

#include <map>
#include <string>
#include <tuple>

#include "core/alert/episodes.h"
#include "core/alert/quality_view.h"

namespace cutoffd {

// Fires when ROC AUC, a point's precision or recall, or calibration is clearly worse than over the
// weeks before, or than a configured floor. While it fires, those weeks stay the reference.
class QualityDrop {
 public:
  // Higher is better.
  struct Measure {
    double value = 0;
    double variance = 0;

    auto Members() { return std::tie(value, variance); }
  };
  using Measures = std::map<std::pair<std::string, std::string>, Measure>;  // By figure and point.

  [[nodiscard]] Finding Look(QualityView& view, const MonitorSpec& spec, bool firing);
  void Relearn() { reference_.clear(); }
  // Only the figures that depend on this point's threshold.
  void Relearn(const std::string& point) {
    std::erase_if(reference_, [&](const auto& figure) { return figure.first.second == point; });
  }

  auto Members() { return std::tie(reference_); }

 private:
  Measures reference_;
};

}  // namespace cutoffd
