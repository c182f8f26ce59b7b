#include "core/series/versions.h"

#include <algorithm>

namespace cutoffd {
namespace {

constexpr size_t kMaxVersions = 500;
// A roll-out can leave a gap between the last event of one version and the first of the next.
constexpr Duration kChangeover = std::chrono::hours(1);

}  // namespace

void Versions::Note(const std::string& name, Span seen) {
  Span& known = seen_.try_emplace(name, seen).first->second;
  known = {std::min(known.start, seen.start), std::max(known.end, seen.end)};
  if (seen_.size() <= kMaxVersions) return;
  seen_.erase(std::ranges::min_element(seen_, {}, [](const auto& v) { return v.second.end; }));
}

std::vector<Version> Versions::List() const {
  std::vector<Version> versions;
  for (const auto& [name, seen] : seen_) versions.push_back({name, seen.start, seen.end});
  std::ranges::stable_sort(versions, {}, &Version::first);
  for (auto it = versions.begin(); it != versions.end(); ++it) {
    const auto recency = [&](const Version& earlier) {
      return std::pair(std::min(earlier.last, it->first - kChangeover), earlier.first);
    };
    if (it != versions.begin())
      it->previous = std::ranges::max_element(versions.begin(), it, {}, recency)->name;
  }
  return versions;
}

}  // namespace cutoffd
