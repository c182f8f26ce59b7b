#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/join/ledger.h"
#include "core/state/records.h"
#include "daemon/store/database.h"
#include "daemon/store/entry_map.h"
#include "daemon/store/generation.h"

namespace cutoffd {

// A ledger in generations. Changed entries gather in memory until a checkpoint writes them to the
// newest generation, and an id's entry is the one in the newest generation that has it.
// Whatever a crash loses is read from Kafka again.
class DiskLedger final : public Ledger {
 public:
  // What is stored beside the tables.
  struct Contents {
    uint64_t next_number = 0;
    Time complete_from;
    std::vector<Generation::Facts> generations;

    void Fields(FieldVisitor& field) {
      field(1, "next_number", next_number);
      field(2, "complete_from", complete_from);
      field(3, "generations", generations);
    }
  };

  // Drops any table of this monitor that `stored` does not list, as a crash can leave.
  DiskLedger(Database& database, std::string monitor, const StateRecords& stored);

  void Fetch(std::span<const Event> events) override;
  [[nodiscard]] std::string_view Find(size_t place) const override;
  void Put(const Key& key, std::string_view entry, Time time) override;

  // A checkpoint is Prepare, then ingesting the file together with the changes, then Finish.
  // Generations that lie wholly `retention` behind the expiry mark are dropped.
  [[nodiscard]] std::optional<SortedFile> Prepare(std::optional<Time> mark, Duration retention,
                                                  StateChanges& changes);
  void Finish();

  // An id with an event before this time may have been forgotten.
  [[nodiscard]] Time CompleteFrom() const { return complete_from_; }
  [[nodiscard]] size_t UnsavedBytes() const { return changed_.Bytes(); }
  [[nodiscard]] size_t Generations() const { return generations_.size(); }

 private:
  [[nodiscard]] std::string TableName(uint64_t generation) const;
  // Queues the key for the newest of the `count` oldest generations that may hold it.
  void QueueLookup(const Key& key, size_t count);
  void DropUnlistedTables();

  Database* database_;
  std::string monitor_;
  std::vector<std::unique_ptr<Generation>> generations_;  // Oldest first.
  uint64_t next_number_ = 0;
  Time complete_from_;

  EntryMap changed_;
  Time newest_change_;
  std::span<const Event> events_;
  EntryMap fetched_;
  std::vector<std::vector<Key>> lookups_;  // For each generation.
};

}  // namespace cutoffd
