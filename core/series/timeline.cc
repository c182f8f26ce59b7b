#include "core/series/timeline.h"

#include <algorithm>
#include <utility>

namespace cutoffd {

void Timeline::Histogram::CompactIfLoose() {
  // Rewriting only after growth by half keeps the work, and the bytes written to the store, in
  // proportion to what was added.
  if (compact_size == 0) compact_size = runs.size();
  if (runs.size() <= compact_size + compact_size / 2) return;
  const std::vector<CellTally> cells = SumPacked(std::array{std::string_view(runs)});
  runs.clear();
  PackRun(cells, runs);
  runs.shrink_to_fit();
  compact_size = runs.size();
  saved_size = 0;
}

Timeline::Timeline(std::string_view series, const StateRecords& stored)
    : prefix_(std::string("slice") + kNameSeparator + std::string(series) + kNameSeparator) {
  ForEachRecord(stored, prefix_, [&](std::string_view name, const std::string& runs) {
    ByteReader in(name);
    const Time start(Duration(in.Fixed<int64_t>(8)));
    Slice& slice = slices_[start];
    slice.span = {start, start + in.Unsigned<int64_t>() * std::chrono::seconds(1)};
    // It may be as loose as is allowed. Taking it for compact would let it grow with each restart.
    slice.packed[in.Unsigned<SegmentId>()] = {runs, runs.size() * 2 / 3 + 1, runs.size(), 0, true};
  });
}

std::string Timeline::RecordName(const Slice& slice, SegmentId segment) const {
  std::string name = prefix_;
  ByteWriter out(name);
  out.Fixed(slice.span.start.time_since_epoch().count(), 8);
  out.Unsigned((slice.span.end - slice.span.start) / std::chrono::seconds(1));
  out.Unsigned(segment);
  return name;
}

Duration Timeline::WidthAt(Time time) const {
  size_t level = kSliceWidths.size() - 1;
  while (level > 0 && time >= allowed_until_.at(level)) --level;
  return kSliceWidths.at(level);
}

void Timeline::Fit(std::span<const Window> windows, Time clock) {
  const auto before = allowed_until_;
  for (size_t level = 0; level < kSliceWidths.size(); ++level) {
    const Duration width = kSliceWidths.at(level);
    Time& until = allowed_until_.at(level) = Time::max();
    for (const Window& window : windows) {
      if (window.stride < width) until = std::min(until, FloorTo(window.At(clock).start, width));
    }
  }
  if (allowed_until_ == before) return;
  ApplyDelayed();

  for (auto it = slices_.begin(); it != slices_.end(); ++it) {
    const Duration width = WidthAt(it->first);
    if (it->second.span.end - it->first >= width) continue;
    const Time start = FloorTo(it->first, width);
    Slice wide{.span = {start, start + width}};
    for (; it != slices_.end() && it->first < wide.span.end; it = Erase(it)) {
      Slice& part = it->second;
      for (const auto& [segment, histogram] : part.packed) {
        wide.packed[segment].runs += histogram.runs;
        wide.packed[segment].compact_size = 1;
        wide.packed[segment].packing = ++packings_;
      }
      wide.recent.Absorb(part.recent);
    }
    for (auto& [segment, histogram] : wide.packed) histogram.CompactIfLoose();
    it = slices_.emplace_hint(it, start, std::move(wide));
  }
}

Timeline::Slices::iterator Timeline::Erase(Slices::iterator slice) {
  for (const auto& [segment, histogram] : slice->second.packed) {
    if (histogram.stored) erased_records_.push_back(RecordName(slice->second, segment));
  }
  current_ = nullptr;
  return slices_.erase(slice);
}

void Timeline::ApplyDelayed() {
  for (Delayed& delayed : delayed_) {
    if (CellBuffer* changes = std::exchange(delayed.changes, nullptr))
      changes->Add(delayed.code, delayed.change);
  }
}

void Timeline::DropBefore(Time time) {
  ApplyDelayed();
  while (!slices_.empty() && slices_.begin()->first < time) Erase(slices_.begin());
}

Timeline::Slice& Timeline::SliceAt(Time time) {
  const auto next = slices_.upper_bound(time);
  if (next != slices_.begin() && time < std::prev(next)->second.span.end) {
    return std::prev(next)->second;
  }
  const Duration width = WidthAt(time);
  const Time start = FloorTo(time, width);
  Invariant((next == slices_.end() || next->first >= start + width) &&
                (next == slices_.begin() || std::prev(next)->first < start),
            "slices do not overlap");
  return slices_.emplace_hint(next, start, Slice{.span = {start, start + width}})->second;
}

void Timeline::Pack() {
  ApplyDelayed();
  ++packings_;
  for (auto& [start, slice] : slices_) {
    if (slice.recent.Size() == 0) continue;
    std::vector<CellTally> cells = slice.recent.TakeSorted();
    for (auto first = cells.begin(), end = first; first != cells.end(); first = end) {
      const uint64_t segment = first->code >> Cell::kBits;
      for (; end != cells.end() && end->code >> Cell::kBits == segment; ++end) {
        end->code -= segment << Cell::kBits;
      }
      Histogram& histogram = slice.packed[static_cast<SegmentId>(segment)];
      PackRun({first, end}, histogram.runs);
      histogram.packing = packings_;
      histogram.CompactIfLoose();
    }
  }
}

size_t Timeline::UnpackedCells() const {
  size_t cells = 0;
  for (const auto& [start, slice] : slices_) cells += slice.recent.Size();
  return cells;
}

size_t Timeline::PackedBytes() const {
  size_t bytes = 0;
  for (const auto& [start, slice] : slices_) {
    for (const auto& [segment, histogram] : slice.packed) {
      bytes += sizeof(histogram) + histogram.runs.capacity();
    }
  }
  return bytes;
}

const Timeline::Slice* Timeline::Straddling(Time edge) const {
  const auto next = slices_.lower_bound(edge);
  if (next == slices_.begin() || std::prev(next)->second.span.end <= edge) return nullptr;
  return &std::prev(next)->second;
}

Span Timeline::Locate(Window window, Time clock) const {
  Span span = window.At(clock);
  for (const Duration width : kSliceWidths) {
    if (!window.lag || width < window.stride || window.length % width != Duration::zero()) continue;
    const Span wider = Window{window.length, width, window.lag}.At(clock);
    if (Straddling(wider.start) == nullptr && Straddling(wider.end) == nullptr) return wider;
  }
  if (const Slice* cut = Straddling(span.start)) span.start = cut->span.end;
  if (const Slice* cut = Straddling(span.end))
    span.end = window.lag ? cut->span.start : cut->span.end;
  return {std::min(span.start, span.end), span.end};
}

Span Timeline::Widen(Span span) const {
  const auto around = [&](Time edge) {
    const Slice* cut = Straddling(edge);
    return cut != nullptr ? cut->span : Span{edge, edge};
  };
  return {around(span.start).start, around(span.end).end};
}

std::vector<std::pair<Span, std::string_view>> Timeline::BySlice(SegmentId segment,
                                                                 Span span) const {
  std::vector<std::pair<Span, std::string_view>> histograms;
  for (auto it = slices_.lower_bound(span.start); it != slices_.end() && it->first < span.end;
       ++it) {
    const auto found = it->second.packed.find(segment);
    if (found != it->second.packed.end())
      histograms.emplace_back(it->second.span, found->second.runs);
  }
  return histograms;
}

std::vector<std::string_view> Timeline::Histograms(SegmentId segment, Span span) const {
  std::vector<std::string_view> histograms;
  for (const auto& [slice, runs] : BySlice(segment, span)) histograms.push_back(runs);
  return histograms;
}

uint64_t Timeline::Stamp(SegmentId segment, Span span) const {
  uint64_t stamp = 0;
  for (auto it = slices_.lower_bound(span.start); it != slices_.end() && it->first < span.end;
       ++it) {
    const auto found = it->second.packed.find(segment);
    if (found != it->second.packed.end()) stamp = std::max(stamp, found->second.packing + 1);
  }
  return stamp;
}

void Timeline::Save(StateChanges& changes) {
  Pack();
  for (std::string& name : std::exchange(erased_records_, {})) {
    changes[std::move(name)] = {StateChange::Kind::kErase, {}};
  }
  for (auto& [start, slice] : slices_) {
    for (auto& [segment, histogram] : slice.packed) {
      if (histogram.saved_size == histogram.runs.size()) continue;
      const auto kind =
          histogram.saved_size == 0 ? StateChange::Kind::kPut : StateChange::Kind::kAppend;
      changes[RecordName(slice, segment)] = {kind, histogram.runs.substr(histogram.saved_size)};
      histogram.saved_size = histogram.runs.size();
      histogram.stored = true;
    }
  }
}

}  // namespace cutoffd
