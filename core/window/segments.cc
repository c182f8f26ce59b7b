#include "core/window/segments.h"

#include <algorithm>

#include "core/window/cells.h"

namespace cutoffd {
namespace {

// Debian 12 builds Abseil with a string_view of its own.
absl::string_view AsKey(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Segments::Segments(ByteReader& stored) : segments_(stored.Unsigned()) {
  for (Segment& segment : segments_) {
    segment.field = stored.Text();
    segment.value = stored.Text();
    segment.newest = stored.Instant();
  }
}

void Segments::Save(ByteWriter& out) const {
  out.Unsigned(segments_.size());
  for (const Segment& segment : segments_) {
    out.Text(segment.field);
    out.Text(segment.value);
    out.Instant(segment.newest);
  }
}

void Segments::Configure(std::span<const std::string> fields, size_t max_values) {
  max_values_ = max_values;
  fields_.clear();
  for (const std::string& name : fields) fields_.push_back({.name = name});
  Index();
}

void Segments::Index() {
  for (Field& field : fields_) {
    field.ids.clear();
    for (SegmentId id = kAllSegment + 1; id < segments_.size(); ++id) {
      if (segments_[id].field == field.name) field.ids[segments_[id].value] = id;
    }
  }
}

SegmentId Segments::Admit(size_t field, std::string_view value, Time time) {
  auto& ids = fields_[field].ids;
  auto found = ids.find(AsKey(value));
  if (found == ids.end() && value != kMissingValue) {
    const size_t own = ids.size() - ids.count(AsKey(kMissingValue)) - ids.count(AsKey(kOtherValue));
    if (own >= max_values_) value = kOtherValue;
    found = ids.find(AsKey(value));
  }
  if (found == ids.end()) {
    const auto id = static_cast<SegmentId>(std::ranges::find(segments_, "", &Segment::field) -
                                           segments_.begin());
    Invariant(id < 1U << (64 - Cell::kBits), "segment numbers fit beside a cell's code");
    if (id == segments_.size()) segments_.emplace_back();
    segments_[id] = {fields_[field].name, std::string(value), time};
    found = ids.emplace(std::string(value), id).first;
  }
  Time& newest = segments_[found->second].newest;
  newest = std::max(newest, time);
  return found->second;
}

void Segments::ForgetBefore(Time time) {
  for (Segment& segment : segments_) {
    if (segment.newest < time) segment = {};
  }
  Index();
}

std::vector<std::pair<SegmentId, std::string>> Segments::List() const {
  std::vector<std::pair<SegmentId, std::string>> list{{kAllSegment, std::string(kAllSegmentName)}};
  for (const Field& field : fields_) {
    const auto first = std::ssize(list);
    for (const auto& [value, id] : field.ids) list.emplace_back(id, field.name + '=' + value);
    std::ranges::sort(list.begin() + first, list.end(), {},
                      &std::pair<SegmentId, std::string>::second);
  }
  return list;
}

}  // namespace cutoffd
