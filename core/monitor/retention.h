#pragma once

#include <optional>

#include "core/model/spec.h"
#include "core/state/fields.h"

namespace cutoffd {

// Ids are kept this long past the horizon, so that a late label is known to be late.
inline constexpr Duration kIdGrace = 7 * kDay;

// How far behind the expiry mark a monitor keeps things. A config that needs less has its way only
// a week later, so that a slip of the pen can be undone.
class Retention {
 public:
  // `newest` is the time of the latest score.
  void Configure(const MonitorSpec& spec, Time newest);
  void Advance(Time mark);

  [[nodiscard]] Duration OfIds() const { return ids_; }
  [[nodiscard]] Duration OfAnything() const { return anything_; }
  // While more is kept than the config needs: the expiry mark at which that ends.
  [[nodiscard]] std::optional<Time> ShrinksAt() const { return shrinks_at_; }

  void Fields(FieldVisitor& field) {
    field(1, "of_ids", ids_);
    field(2, "of_anything", anything_);
    field(3, "needed_for_ids", needed_for_ids_);
    field(4, "needed_for_anything", needed_for_anything_);
    field(5, "shrinks_at", shrinks_at_);
  }

 private:
  Duration ids_{};
  Duration anything_{};
  Duration needed_for_ids_{};
  Duration needed_for_anything_{};
  std::optional<Time> shrinks_at_;
};

}  // namespace cutoffd
