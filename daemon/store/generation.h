#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/state/fields.h"
#include "daemon/store/bloom.h"
#include "daemon/store/database.h"
#include "daemon/store/entry_map.h"

namespace cutoffd {

// The entries that a ledger wrote over one stretch of time: a table that is dropped whole, and
// filters that answer "never seen" without reading it.
//
// A filter that missed a key would count its id twice. So filters are stored only by sealing, once
// the table can no longer change, and are otherwise rebuilt from the table at start.
class Generation {
 public:
  struct Facts {
    uint64_t number = 0;
    Time opened;  // The expiry mark at the time.
    Time newest;  // Of the events that changed its entries.

    void Fields(FieldVisitor& field) {
      field(1, "number", number);
      field(2, "opened", opened);
      field(3, "newest", newest);
    }
  };

  Generation(Database& database, Table* table, const Facts& facts);
  Generation(const Generation&) = delete;
  Generation& operator=(const Generation&) = delete;
  ~Generation() = default;  // Waits for sealing.

  [[nodiscard]] uint64_t Keys() const { return keys_; }
  [[nodiscard]] const Facts& GetFacts() const { return facts_; }

  [[nodiscard]] bool MayHold(const Key& key, const Bloom::Line& bits) const {
    bool maybe = false;
    for (const Bloom& filter : filters_) maybe |= filter.MayHold(key, bits);
    return maybe;
  }
  void Prefetch(const Key& key) const {
    for (const Bloom& filter : filters_) filter.Prefetch(key);
  }
  // Copies the entries of `keys`, which must ascend, into `found`.
  void Read(std::span<const Key> keys, EntryMap& found) const;

  // The caller ingests the file before the next Read.
  [[nodiscard]] SortedFile Write(const EntryMap& entries, Time newest);

  // Nothing may be written after this. It starts merging the table into one file and storing an
  // exactly sized filter, in the background; a later call takes that filter into use.
  void Seal();
  [[nodiscard]] bool IsClosed() const { return sealed_ || sealing_.valid(); }

 private:
  [[nodiscard]] Bloom ScanKeys(uint64_t capacity) const;

  Database* database_;
  Table* table_;
  Facts facts_;
  std::vector<Bloom> filters_;  // Each holds the keys written while it was the last.
  uint64_t keys_ = 0;
  uint64_t room_ = 0;  // In the last filter.
  bool sealed_ = false;
  std::future<std::optional<Bloom>> sealing_;
};

}  // namespace cutoffd
