#include "core/model/sources.h"

#include <fmt/core.h>

#include <algorithm>

namespace cutoffd {
namespace {

bool Overlap(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

}  // namespace

Sources::Sources(ByteReader& stored) : sources_(stored.Unsigned()) {
  for (Source& source : sources_) {
    source.spec.name = stored.Text();
    source.spec.positive = stored.Texts<std::vector<std::string>>();
    source.spec.negative = stored.Texts<std::vector<std::string>>();
    source.rank = stored.Unsigned<uint32_t>();
    source.labels = stored.Signed();
  }
}

void Sources::Save(ByteWriter& out) const {
  out.Unsigned(sources_.size());
  for (const Source& source : sources_) {
    out.Text(source.spec.name);
    out.Texts(source.spec.positive);
    out.Texts(source.spec.negative);
    out.Unsigned(source.rank);
    out.Signed(source.labels);
  }
}

SourceId Sources::Find(const std::string& name) const {
  const auto found = std::ranges::find(sources_, name, [](const Source& s) { return s.spec.name; });
  return static_cast<SourceId>(found - sources_.begin());
}

std::optional<std::string> Sources::Conflict(std::span<const SourceSpec> specs) const {
  const Source* previous = nullptr;
  for (const SourceSpec& spec : specs) {
    const SourceId id = Find(spec.name);
    if (id == sources_.size() || sources_[id].labels == 0) continue;
    const Source& source = sources_[id];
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
  std::vector<SourceId> before(sources_.size());
  for (SourceId id = 0; id < sources_.size(); ++id) before.at(sources_[id].rank) = id;
  configured_.clear();
  for (const SourceSpec& spec : specs) {
    const SourceId id = Find(spec.name);
    if (id == sources_.size()) sources_.emplace_back();
    configured_.push_back(id);
    sources_[id].spec = spec;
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
  for (uint32_t rank = 0; rank < order.size(); ++rank) sources_[order[rank]].rank = rank;
}

int64_t Sources::TotalLabels() const {
  int64_t total = 0;
  for (const Source& source : sources_) total += source.labels;
  return total;
}

}  // namespace cutoffd
