#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "core/alert/episodes.h"
#include "core/alert/step.h"

namespace cutoffd {

// Fires when the scores' distribution leaves that of the same hours in the first two weeks, by the
// population stability index (PSI).
class ScoreDrift {
 public:
  // The first scores fix the bands, near their deciles, and so have none.
  [[nodiscard]] std::optional<size_t> BandOf(Bin bin);

  // Judges once an hour.
  [[nodiscard]] std::optional<Finding> Step(const TickTime& moment, const StepCounts& counts,
                                            double min_psi);

  // Takes the next two weeks as the reference, in new bands.
  void Relearn() { *this = {}; }

  auto Members() {
    return std::tie(sample_, edges_, reference_, odd_, episode_, hours_, own_psi_, learned_,
                    firing_);
  }

 private:
  using Shares = std::array<double, kDriftBands>;
  struct Hour {
    size_t slot = 0;
    Shares counts{};
    bool special = false;

    auto Members() { return std::tie(slot, counts, special); }
  };
  struct Distance {
    double psi = 0;
    double chance = 0;  // Without drift, the PSI is this times a chi-square of 11 degrees.
    double events = 0;
  };

  [[nodiscard]] std::optional<Distance> Measure(size_t hours) const;
  [[nodiscard]] Finding Judge(double min_psi);
  [[nodiscard]] const Shares& ReferenceFor(const Hour& hour) const;
  void Learn(const Hour& hour);

  std::vector<Bin> sample_;
  std::vector<Bin> edges_;
  std::array<Shares, 24> reference_{};  // By hour of the day.
  // By hour of the week, from a short episode in the first week, which may have been its weekend.
  std::map<size_t, Shares> odd_;
  std::vector<Hour> episode_;
  std::deque<Hour> hours_;       // The last day's, newest first.
  std::vector<double> own_psi_;  // Of the reference's own hours, less chance.
  size_t learned_ = 0;
  bool firing_ = false;
};

}  // namespace cutoffd
