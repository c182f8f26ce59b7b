#include "core/state/migration.h"

#include <array>

#include "core/state/from_format_1.h"

namespace cutoffd {
namespace {

// Each turns the records of one format into those of the next, from format 1 on. Once the next
// format is released, its migration never changes, and so it uses none of today's stored types.
constexpr std::array kMigrations = {FromFormat1};
static_assert(kMigrations.size() == kStateFormat - 1);

}  // namespace

StateChanges Migrate(int format, const StateRecords& stored) {
  StateRecords records = kMigrations.at(format - 1)(stored);
  while (++format < kStateFormat) records = kMigrations.at(format - 1)(records);

  StateChanges changes;
  for (const auto& [name, bytes] : stored) changes[name] = {StateChange::Kind::kErase, {}};
  for (auto& [name, bytes] : records) changes[name] = {StateChange::Kind::kPut, std::move(bytes)};
  return changes;
}

}  // namespace cutoffd
