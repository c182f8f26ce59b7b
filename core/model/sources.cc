#include "core/model/sources.h"

#include <fmt/core.h>

#include <algorithm>

namespace cutoffd {
namespace {

bool Overlap(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

}  // namespace

SourceId Sources::Find(const std::string& name) const {
  const auto found = std::ranges::find(known_, name, [](const Source& s) { return s.spec.name; });
  return static_cast<SourceId>(found - known_.begin());
}

std::optional<std::string> Sources::Conflict(std::span<const SourceSpec> specs,
                                             std::span<const int64_t> labels) const {
  const Source* previous = nullptr;
  for (const SourceSpec& spec : specs) {
    const SourceId id = Find(spec.name);
    if (id >= labels.size() || labels[id] == 0) continue;
    const Source& source = known_[id];
    if (Overlap(spec.positive, source.spec.negative) ||
        Overlap(spec.negative, source.spec.positive)) {
      return fmt::format("label source '{}' gave one of its values to the other class", spec.name);
    }

    if (previous != nullptr && previous->rank > source.rank) {
      return fmt::format("label source '{}' outranked '{}'", previous->spec.name, spec.name);
    }
    previous = &source;
  }
  return std::nullopt;
}

void Sources::Configure(std::span<const SourceSpec> specs) {
  std::vector<SourceId> before(known_.size());
  for (SourceId id = 0; id < known_.size(); ++id) before.at(known_[id].rank) = id;
  configured_.clear();
  for (const SourceSpec& spec : specs) {
    const SourceId id = Find(spec.name);
    if (id == known_.size()) known_.emplace_back();
    configured_.push_back(id);
    known_[id].spec = spec;
  }
  // One that has left stays just above the source that it was just above.
  std::vector<SourceId> order = configured_;
  auto below = order.end();
  for (const SourceId id : before) {
    const auto found = std::ranges::find(order, id);
    below = found != order.end()
                ? found
                : order.insert(below == order.end() ? order.begin() : below + 1, id);
  }
  for (uint32_t rank = 0; rank < order.size(); ++rank) known_[order[rank]].rank = rank;
}

}  // namespace cutoffd
