#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/spec.h"
#include "core/state/fields.h"

namespace cutoffd {

// Names a label source in stored entries, whatever is later added to the config or taken from it.
using SourceId = uint32_t;

// Every label source that a monitor has had.
class Sources {
 public:
  // How `specs` would change the meaning of the labels already stored, if they would.
  // `labels` counts those, by SourceId.
  [[nodiscard]] std::optional<std::string> Conflict(std::span<const SourceSpec> specs,
                                                    std::span<const int64_t> labels) const;
  void Configure(std::span<const SourceSpec> specs);

  [[nodiscard]] SourceId IdAt(size_t place_in_config) const { return configured_[place_in_config]; }
  // A higher rank wins. A source that has left the config, or was renamed, keeps its place.
  [[nodiscard]] uint32_t Rank(SourceId id) const { return known_[id].rank; }

 private:
  friend struct Catalog;

  struct Source {
    SourceSpec spec;
    uint32_t rank = 0;

    void Fields(FieldVisitor& field) {
      field(1, "name", spec.name);
      field(2, "positive", spec.positive);
      field(3, "negative", spec.negative);
      field(4, "rank", rank);
    }
  };

  // The number of sources, if none has this name.
  [[nodiscard]] SourceId Find(const std::string& name) const;

  std::vector<Source> known_;
  std::vector<SourceId> configured_;
};

}  // namespace cutoffd
