#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/model/spec.h"

namespace cutoffd {

// Names a label source in stored entries, whatever is later added to the config or taken from it.
using SourceId = uint32_t;

// Every label source that a monitor has had.
class Sources {
 public:
  Sources() = default;
  explicit Sources(ByteReader& stored);
  void Save(ByteWriter& out) const;

  // How `specs` would change the meaning of the labels already stored, if they would.
  [[nodiscard]] std::optional<std::string> Conflict(std::span<const SourceSpec> specs) const;
  void Configure(std::span<const SourceSpec> specs);

  [[nodiscard]] SourceId IdAt(size_t place_in_config) const { return configured_[place_in_config]; }
  // A higher rank wins. A source that has left the config, or was renamed, keeps its place.
  [[nodiscard]] uint32_t Rank(SourceId id) const { return sources_[id].rank; }
  // Distinct labels accepted from the source.
  [[nodiscard]] int64_t Labels(SourceId id) const { return sources_[id].labels; }
  [[nodiscard]] int64_t TotalLabels() const;
  void CountLabel(SourceId id) { ++sources_[id].labels; }

 private:
  struct Source {
    SourceSpec spec;
    uint32_t rank = 0;
    int64_t labels = 0;
  };

  // The number of sources, if none has this name.
  [[nodiscard]] SourceId Find(const std::string& name) const;

  std::vector<Source> sources_;
  std::vector<SourceId> configured_;
};

}  // namespace cutoffd
