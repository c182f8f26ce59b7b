#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <utility>

#include "core/model/event.h"
#include "daemon/files/temp_dir.h"

namespace cutoffd {

// Sorts any number of events in bounded memory, by spilling sorted runs to temporary files.
class EventSorter {
 public:
  using Rank = std::pair<uint64_t, uint64_t>;
  using Order = Rank (*)(const Event&);
  using Visitor = std::function<void(const Event&, std::string_view attributes)>;

  // Ties fall by id, so that the result does not depend on the order of the input.
  static Rank ByTime(const Event& event) {
    return {event.time.time_since_epoch().count(), event.key.High()};
  }
  static Rank ById(const Event& event) { return {event.key.High(), event.key.Low()}; }

  explicit EventSorter(Order order, size_t memory_bytes = size_t{192} << 20U)
      : order_(order), memory_bytes_(memory_bytes) {}

  void Add(const Event& event, std::string_view attributes);
  [[nodiscard]] uint64_t Size() const { return size_; }
  // Visits everything added so far, in order. More may be added afterwards.
  void Visit(const Visitor& visit);
  void Clear();

 private:
  void VisitHeld(const Visitor& visit) const;
  void Spill();
  [[nodiscard]] std::filesystem::path RunPath(size_t run) const;

  Order order_;
  size_t memory_bytes_;
  uint64_t size_ = 0;
  EventBatch held_;
  size_t held_bytes_ = 0;
  std::optional<TempDir> dir_;
  size_t runs_ = 0;
};

}  // namespace cutoffd
