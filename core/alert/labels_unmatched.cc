#include "core/alert/labels_unmatched.h"

#include <fmt/core.h>

#include <utility>

#include "core/alert/phrases.h"
#include "core/stats/significance.h"

namespace cutoffd {
namespace {

constexpr std::array<size_t, 3> kWindows = {kTicksPerHour, kTicksPerDay, 7 * kTicksPerDay};
constexpr double kZ = 5;
constexpr double kLeastLabels = 20;
// Several monitors may share a source, so a low share is normal. This low is not.
constexpr double kHardlyAny = 0.01;

}  // namespace

Finding LabelsUnmatched::Step(const LabelCounts& counts, const SourceSpec& source, bool long_enough,
                              double max_share) {
  const Part step{static_cast<double>(counts.matched), static_cast<double>(counts.labels)};
  recent_.Add(step);
  // Hourly, so that a label that came just before its score has found it.
  if (recent_.Count() % kTicksPerHour != 0)
    return firing_ || usual_.whole > 0 ? Finding::CalmIf(!firing_) : Finding();

  const Finding finding = Judge(source, long_enough, max_share);
  const bool firing = finding.level >= Finding::Level::kUnsure;
  if (!firing) {
    constexpr double kFade = 1 - 1.0 / (4 * kHoursPerWeek);
    usual_ = {kFade * usual_.part, kFade * usual_.whole};
    usual_ += recent_.Last(kTicksPerHour);
    usual_steps_ = kFade * usual_steps_ + kTicksPerHour;
  }
  if (std::exchange(firing_, firing) != firing) recent_ = {};
  return finding;
}

Finding LabelsUnmatched::Judge(const SourceSpec& source, bool long_enough, double max_share) const {
  if (usual_.whole < kLeastLabels && !long_enough) return {};
  const double usual = std::min(usual_.part / (usual_.whole + 1), 1.0);
  for (const size_t steps : kWindows) {
    const auto [matched, labels] = recent_.Last(steps);
    if (labels < kLeastLabels) continue;
    const double share = std::min(matched / labels, 1.0);
    if (firing_) {
      if (share > std::max(std::sqrt(max_share) * usual, kHardlyAny)) return Finding::CalmIf(true);
      continue;
    }
    // A load of labels for older scores lowers the share too, but not the number that match.
    const double usual_matches =
        usual_.part / (usual_steps_ + 1) * static_cast<double>(recent_.Covered(steps));
    const bool fell = share <= max_share * usual &&
                      matched <= max_share * max_share * usual_matches &&
                      NegativeBinomialZ(matched, usual * labels, 1 / (usual_.part + 0.5)) <= -kZ;
    const bool never =
        long_enough && usual < kHardlyAny && share < kHardlyAny && labels >= 1 / kHardlyAny;
    if (fell || never) {
      return Finding::Alarm(fmt::format(
          "{} of the {:.0f} labels from {} in the last {} found a score; before, {} did.",
          SharePhrase(share), labels, source.name, DurationPhrase(recent_.Covered(steps) * kTick),
          SharePhrase(usual)));
    }
  }
  return Finding::CalmIf(!firing_);
}

}  // namespace cutoffd
