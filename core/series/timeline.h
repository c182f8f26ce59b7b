#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/series/cell_buffer.h"
#include "core/series/cells.h"
#include "core/series/window.h"
#include "core/state/records.h"

namespace cutoffd {

// A histogram for each segment in each slice of time. Slices do not overlap, and widen with age as
// far as the windows allow.
class Timeline {
 public:
  // `series` is its kind, such as "traffic". That is in the names of its stored records.
  Timeline(std::string_view series, const StateRecords& stored);

  // Widens the slices that no window needs finer at this clock. Must come before the first Add.
  void Fit(std::span<const Window> windows, Time clock);
  // `time` must be a whole day.
  void DropBefore(Time time);

  void Add(Time time, SegmentId segment, uint64_t code, const Tally& change) {
    if (current_ == nullptr || time < current_->span.start || time >= current_->span.end) {
      current_ = &SliceAt(time);
    }
    code |= uint64_t{segment} << Cell::kBits;
    current_->recent.Prefetch(code);
    Delayed& oldest = delayed_[added_++ % delayed_.size()];
    if (oldest.changes != nullptr) oldest.changes->Add(oldest.code, oldest.change);
    oldest = {&current_->recent, code, change};
  }
  // Packs what was added. Histograms gives only what has been packed.
  void Pack();
  [[nodiscard]] size_t UnpackedCells() const;

  // Where the window lies. If it was configured after its slices had widened, it covers whole
  // slices only; a mature one first tries a wider stride.
  [[nodiscard]] Span Locate(Window window, Time clock) const;
  // The least span that holds `span` and cuts no slice in two.
  [[nodiscard]] Span Widen(Span span) const;
  // The packed histograms of the slices in a span from Locate or Widen. They last until a change.
  [[nodiscard]] std::vector<std::string_view> Histograms(SegmentId segment, Span span) const;
  // The same, each with its slice's span.
  [[nodiscard]] std::vector<std::pair<Span, std::string_view>> BySlice(SegmentId segment,
                                                                       Span span) const;
  // It changes whenever those do.
  [[nodiscard]] uint64_t Stamp(SegmentId segment, Span span) const;
  [[nodiscard]] size_t PackedBytes() const;

  // Lists what has changed since the last call.
  void Save(StateChanges& changes);

 private:
  struct Histogram {
    std::string runs;
    size_t compact_size = 0;  // Of `runs`, when it was last a single run.
    size_t saved_size = 0;    // How much of the start of `runs` the store has.
    uint64_t packing = 0;     // The last that added to it.
    bool stored = false;      // Whether the store has a record of it at all.

    void CompactIfLoose();
  };
  struct Slice {
    Span span;
    absl::flat_hash_map<SegmentId, Histogram> packed;
    CellBuffer recent;  // Their codes have the segment above the cell's bits.
  };
  // A change waits a little, while its cell is fetched from memory.
  struct Delayed {
    CellBuffer* changes = nullptr;
    uint64_t code = 0;
    Tally change;
  };
  static constexpr size_t kDelayedChanges = 16;  // About as many as take one cache miss.
  using Slices = std::map<Time, Slice>;

  void ApplyDelayed();
  [[nodiscard]] Duration WidthAt(Time time) const;
  // The slice that `edge` would cut in two, if any.
  [[nodiscard]] const Slice* Straddling(Time edge) const;
  Slice& SliceAt(Time time);
  Slices::iterator Erase(Slices::iterator slice);
  [[nodiscard]] std::string RecordName(const Slice& slice, SegmentId segment) const;

  std::string prefix_;  // Of its records' names.
  Slices slices_;
  Slice* current_ = nullptr;
  std::array<Delayed, kDelayedChanges> delayed_;
  size_t added_ = 0;
  uint64_t packings_ = 0;
  // For each slice width, the time up to which slices may be that wide.
  std::array<Time, kSliceWidths.size()> allowed_until_{};
  std::vector<std::string> erased_records_;
};

}  // namespace cutoffd
