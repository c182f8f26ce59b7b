#pragma once

#include <optional>
#include <tuple>

#include "core/model/spec.h"
#include "core/state/records.h"

namespace cutoffd {

// Ids are kept this long past the horizon, so that a late label is known to be late.
inline constexpr Duration kIdGrace = 7 * kDay;

// How far behind the expiry mark a monitor keeps things. A config that needs less has its way only
// a week later, so that a slip of the pen can be undone.
class Retention {
 public:
  explicit Retention(const StateRecords& stored);
  void Save(StateChanges& changes);

  // `newest` is the time of the latest score.
  void Configure(const MonitorSpec& spec, Time newest);
  void Advance(Time mark);

  [[nodiscard]] Duration OfIds() const { return ids_; }
  [[nodiscard]] Duration OfAnything() const { return anything_; }
  // While more is kept than the config needs: the expiry mark at which that ends.
  [[nodiscard]] std::optional<Time> ShrinksAt() const { return shrinks_at_; }

 private:
  auto Members() {
    return std::tie(ids_, anything_, needed_for_ids_, needed_for_anything_, shrinks_at_);
  }

  Duration ids_{};
  Duration anything_{};
  Duration needed_for_ids_{};
  Duration needed_for_anything_{};
  std::optional<Time> shrinks_at_;
};

}  // namespace cutoffd
