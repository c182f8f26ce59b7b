#pragma once

#include <absl/functional/function_ref.h>

#include "core/join/ledger.h"
#include "core/model/catalog.h"
#include "core/model/change.h"
#include "core/model/spec.h"

namespace cutoffd {

// Merges the events into the ledger, in order, and gives `take` what each of them changed.
//
// The join keeps nothing but the ledger, and knows nothing of who takes its changes. So a ledger
// may be cut into shards, as long as all events of an id go to the same one (see Key::Shard). Times
// must lie between 1970 and kLatestTime.
void Join(const EventBatch& batch, const MonitorSpec& spec, Catalog& catalog, Ledger& ledger,
          absl::FunctionRef<void(const Change&)> take);

}  // namespace cutoffd
