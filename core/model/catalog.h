#pragma once

#include "core/model/lineups.h"
#include "core/model/segments.h"
#include "core/model/sources.h"
#include "core/model/spec.h"
#include "core/state/fields.h"

namespace cutoffd {

// What the small numbers in entries and cells stand for. A monitor has one, however many shards its
// ledger has. The join numbers new segment values in it, and all that comes later only reads it.
struct Catalog {
  Scale scale = Scale::kProbability;  // It gives bins their edges.
  Sources sources;
  Lineups lineups;
  Segments segments;

  void Configure(const MonitorSpec& spec) {
    scale = spec.scale;
    sources.Configure(spec.sources);
    lineups.Configure(spec.points);
    segments.Configure(spec.segment_fields, spec.max_segment_values);
  }

  void Fields(FieldVisitor& field) {
    field(1, "scale", scale);
    field(2, "sources", sources.known_);
    field(3, "lineups", lineups.lineups_);
    field(4, "segments", segments.segments_);
  }
};

}  // namespace cutoffd
