#include "core/model/segments.h"

#include <algorithm>

#include "core/base/invariant.h"

namespace cutoffd {
namespace {

// Debian 12 builds Abseil with a string_view of its own.
absl::string_view AsKey(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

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
    Invariant(id < 1U << kSegmentIdBits, "segment numbers fit beside a cell's code");
    if (id == segments_.size()) segments_.emplace_back();
    segments_[id] = {fields_[field].name, std::string(value), {time, time}};
    found = ids.emplace(std::string(value), id).first;
  }
  Span& seen = segments_[found->second].seen;
  seen = {std::min(seen.start, time), std::max(seen.end, time)};
  return found->second;
}

void Segments::ForgetBefore(Time time) {
  for (Segment& segment : segments_) {
    if (segment.seen.end < time) segment = {};
  }
  Index();
}

std::vector<SegmentName> Segments::List() const {
  std::vector<SegmentName> list(1);
  for (const Field& field : fields_) {
    const auto first = std::ssize(list);
    for (const auto& [value, id] : field.ids) list.push_back({id, field.name, value});
    std::ranges::sort(list.begin() + first, list.end(), {}, &SegmentName::value);
  }
  return list;
}

std::optional<SegmentId> Segments::Find(std::string_view name) const {
  if (name == kAllSegmentName) return kAllSegment;
  const size_t equals = name.find('=');
  const auto field = std::ranges::find(fields_, name.substr(0, equals), &Field::name);
  if (field == fields_.end() || equals == std::string_view::npos) return std::nullopt;
  const auto found = field->ids.find(AsKey(name.substr(equals + 1)));
  return found == field->ids.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace cutoffd
