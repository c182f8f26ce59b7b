#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/alert/flagged_rate_shift.h"

namespace cutoffd {

// For one point: fires for a model version that flags a clearly different share than the versions
// before it, or that the point was not approved for.
class ThresholdStale {
 public:
  struct Traffic {
    std::string version;
    Part counts;  // The flagged of its events.
  };
  struct Verdict {
    std::string version;
    std::optional<Finding> finding;  // None once the version has stopped scoring.
  };

  // A canary is compared with the older versions in the same step. Without those, a version is
  // compared with `expected`, the baseline of all traffic.
  [[nodiscard]] std::vector<Verdict> Step(Time end, std::vector<Traffic> traffic,
                                          const std::optional<Baseline::Expectation>& expected,
                                          const PointSpec& point, double min_ratio);
  // The versions that score now are as they should be, unless they differ from each other and that
  // is not accepted too.
  void Relearn(bool accept);

  auto Members() { return std::tie(versions_, arrivals_); }

 private:
  struct Watched {
    size_t arrival = 0;
    Time last;
    double events = 0;
    size_t new_steps = 0;  // For how many more steps the baseline can be taken for its predecessor.
    Excess excess;         // Fading over a day.
    bool firing = false;
    bool accepted = false;

    auto Members() { return std::tie(arrival, last, events, new_steps, excess, firing, accepted); }
  };

  [[nodiscard]] static Finding Judge(const std::string& version, Watched& watched,
                                     const PointSpec& point, double min_ratio);

  std::map<std::string, Watched> versions_;
  size_t arrivals_ = 0;
};

}  // namespace cutoffd
