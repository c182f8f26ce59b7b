#include "core/model/lineups.h"

#include <algorithm>
#include <utility>

#include "core/base/invariant.h"

namespace cutoffd {

void Lineups::Configure(std::span<const PointSpec> points) {
  std::vector<std::string> names;
  for (const PointSpec& point : points) names.push_back(point.name);
  const auto place = std::ranges::find(lineups_, names) - lineups_.begin();
  Invariant(std::in_range<uint16_t>(place), "lineups fit their number");
  if (place == std::ssize(lineups_)) lineups_.push_back(names);
  current_ = static_cast<uint16_t>(place);
}

Lineups::Tiers Lineups::Read(Verdict verdict) const {
  const std::vector<std::string>& now = lineups_[current_];
  if (verdict.lineup == current_)
    return {static_cast<TierSet>((1U << now.size()) - 1), verdict.flagged};
  const std::vector<std::string>& then = lineups_[verdict.lineup];
  unsigned judged = 0;
  unsigned flagged = 0;
  for (size_t tier = 0; tier < now.size(); ++tier) {
    const auto place = static_cast<size_t>(std::ranges::find(then, now[tier]) - then.begin());
    if (place == then.size()) continue;
    judged |= 1U << tier;
    flagged |= (unsigned{verdict.flagged} >> place & 1U) << tier;
  }
  return {static_cast<TierSet>(judged), static_cast<TierSet>(flagged)};
}

}  // namespace cutoffd
