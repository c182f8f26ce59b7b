#include "core/series/totals.h"

#include <numeric>

namespace cutoffd {
namespace {

int64_t UnmatchedLabels(const Entry& entry) { return entry.score ? 0 : std::ssize(entry.labels); }

}  // namespace

void Totals::Configure(std::span<const PointSpec> points) {
  flagged_by_tier_.clear();
  for (const PointSpec& point : points) flagged_by_tier_.push_back(&flagged_by_point_[point.name]);
}

void Totals::Add(const Change& change) {
  counts_.unmatched_labels += UnmatchedLabels(change.after) - UnmatchedLabels(change.before);
  counts_.late_labels += change.after.late_labels - change.before.late_labels;
  if (change.IsFirstScore()) {
    ++counts_.scores;
    counts_.missing_amounts += change.has_amount ? 0 : 1;
    for (size_t tier = 0; tier < flagged_by_tier_.size(); ++tier)
      *flagged_by_tier_[tier] += unsigned{change.after.score->verdict.flagged} >> tier & 1U;
  } else if (change.cause != Change::Cause::kLabel) {
    ++counts_.duplicates;
  } else if (change.AddsLabel()) {
    if (change.source >= labels_by_source_.size()) labels_by_source_.resize(change.source + 1);
    ++labels_by_source_[change.source];
  }
}

void Totals::AddRejections(std::string_view topic, Rejection reason, int64_t count) {
  auto counts = counts_.rejected.find(topic);
  if (counts == counts_.rejected.end()) {
    counts = counts_.rejected.emplace(topic, RejectionCounts{}).first;
  }
  counts->second.at(static_cast<size_t>(reason)) += count;
}

Counts Totals::GetCounts() const {
  Counts counts = counts_;
  counts.labels = std::reduce(labels_by_source_.begin(), labels_by_source_.end());
  return counts;
}

void Totals::Fields(FieldVisitor& field) {
  field(1, "scores", counts_.scores);
  field(2, "duplicates", counts_.duplicates);
  field(3, "unmatched_labels", counts_.unmatched_labels);
  field(4, "late_labels", counts_.late_labels);
  field(5, "missing_amounts", counts_.missing_amounts);
  field(6, "flagged_by_point", flagged_by_point_);
  field(7, "rejected_by_topic_and_reason", counts_.rejected);
  field(8, "labels_by_source", labels_by_source_);
}

}  // namespace cutoffd
