#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/model/event.h"
#include "daemon/store/prefetch.h"

namespace cutoffd {

// Packed entries in memory: a flat table of keys, and the entries end to end in one string.
class EntryMap {
 public:
  using Slot = std::pair<Key, uint32_t>;

  [[gnu::flatten]] void Prefetch(const Key& key) const {
    offsets_.prefetch(key);
    KeepPrefetches();
  }
  // Empty if there is none. The view lasts until the next change.
  [[nodiscard]] std::string_view Find(const Key& key) const {
    const auto found = offsets_.find(key);
    return found == offsets_.end() ? std::string_view() : At(found->second);
  }
  void Put(const Key& key, std::string_view entry) {
    offsets_.insert_or_assign(key, static_cast<uint32_t>(entries_.size()));
    ByteWriter(entries_).Text(entry);
  }
  // Keeps room for as many entries as there were.
  void Clear();

  // By key. At gives each one's entry.
  [[nodiscard]] std::vector<Slot> Sorted() const;
  [[nodiscard]] std::string_view At(uint32_t offset) const {
    return ByteReader(std::string_view(entries_).substr(offset)).Text();
  }

  void PrefetchAt(uint32_t offset) const { __builtin_prefetch(&entries_[offset]); }

  [[nodiscard]] size_t Size() const { return offsets_.size(); }
  [[nodiscard]] size_t Bytes() const { return offsets_.size() * sizeof(Slot) + entries_.size(); }

 private:
  struct AlreadyHashed {
    size_t operator()(const Key& key) const { return key.Low(); }
  };

  absl::flat_hash_map<Key, uint32_t, AlreadyHashed> offsets_;
  std::string entries_;
};

}  // namespace cutoffd
