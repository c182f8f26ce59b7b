#pragma once

#include <span>
#include <string_view>

#include "core/model/event.h"

namespace cutoffd {

// One monitor's packed entries, by id.
class Ledger {
 public:
  Ledger() = default;
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  virtual ~Ledger() = default;

  // Readies the entries of these events, which must last while Find is called for them.
  virtual void Fetch(std::span<const Event> events) = 0;
  // The entry of the event at this place; empty if its id is not known. Fastest in order.
  // The view lasts until the next Put or Fetch.
  [[nodiscard]] virtual std::string_view Find(size_t place) const = 0;
  // The entry may be forgotten only once ids as new as `time` are.
  virtual void Put(const Key& key, std::string_view entry, Time time) = 0;
};

}  // namespace cutoffd
