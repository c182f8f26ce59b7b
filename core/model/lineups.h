#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/scored.h"
#include "core/model/spec.h"

namespace cutoffd {

// Every list of operating points that a monitor has had, so that old verdicts can still be read.
class Lineups {
 public:
  // By the places of the points now configured.
  struct Tiers {
    TierSet judged = 0;
    TierSet flagged = 0;
  };

  void Configure(std::span<const PointSpec> points);

  [[nodiscard]] Verdict Write(TierSet flagged) const { return {current_, flagged}; }
  [[nodiscard]] Tiers Read(Verdict verdict) const;

 private:
  friend struct Catalog;

  std::vector<std::vector<std::string>> lineups_;
  uint16_t current_ = 0;
};

}  // namespace cutoffd
