#include "daemon/replay/file_events.h"

#include <fmt/format.h>

#include <set>

#include "core/base/error.h"
#include "core/series/tick.h"
#include "daemon/files/progress_line.h"
#include "daemon/files/record_file.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

constexpr size_t kLabelValuesListed = 10;

}  // namespace

FileEvents::FileEvents(const MonitorSettings& monitor, Time wall, std::optional<Time> until)
    : monitor_(&monitor), wall_(std::max(wall, until.value_or(wall))), until_(until) {}

std::optional<Fault> FileEvents::Take(const Decoded& decoded) {
  std::optional<Fault> fault = decoded.fault;
  for (const Event& event : decoded.events) {
    labels_ += event.IsScore() ? 0 : 1;
    if (event.IsScore() && !IsFuture(event.time, wall_))
      last_score_ = std::max(last_score_, event.time);
    if (event.time == kUndated) {
      has_undated_ = true;
      by_id_.Add(event, {});
    } else if (IsFuture(event.time, wall_)) {
      if (!fault)
        fault =
            Fault{.reason = Rejection::kFuture, .time = event.time, .of_label = !event.IsScore()};
    } else if (event.time <= until_.value_or(event.time)) {
      newest_ = std::max(event.time, newest_.value_or(event.time));
      oldest_ = std::min(oldest_, event.time);
      last_ = event.time;
      by_time_.Add(event, decoded.AttributesOf(event));
    } else if (event.IsScore()) {
      by_id_.Add(event, {});
    }
  }
  return fault;
}

void FileEvents::Read(const std::string& path, const Roles& roles) {
  const std::string& topic =
      (roles.scores ? monitor_->scores.stream : monitor_->sources[roles.sources[0]].stream).topic;
  FieldTable fields;
  EventDecoder decoder(*monitor_, roles, Origin::kFile, fields);
  InputFile file(path);
  ProgressLine progress("reading " + file.Name());
  const int64_t labels_before = labels_;
  std::set<std::string> unknown_labels;

  ReadRecords(file, fields, [&](const FileRecord& read) {
    progress.Count([&] { return file.ShareRead(); });
    const std::optional<Fault> fault = read.fault ? read.fault : Take(decoder.Decode(*read.record));
    if (!fault) return;
    if (const auto time = fault->time && !IsFuture(*fault->time, wall_) ? fault->time : last_) {
      const bool of_label = fault->of_label || !roles.scores;
      ++rejected_by_tick_[FloorTo(*time, kTick)].at(of_label ? 1 : 0);
      if (!of_label) last_score_ = std::max(last_score_, *time);
    }
    Rejected& rejected = rejections_[{topic, fault->reason}];
    if (rejected.count++ == 0) {
      rejected.first = fmt::format("{}:{}, as {}", file.Name(), read.line, fault->Describe());
    }
    if (fault->reason == Rejection::kBadLabel && !fault->value.empty() &&
        unknown_labels.size() < kLabelValuesListed) {
      unknown_labels.insert(Printable(fault->value));
    }
  });

  if (labels_ == labels_before && !unknown_labels.empty()) {
    throw UsageError(fmt::format(
        "no label in {} is one that the config knows; it has '{}'. List them under the source's "
        "`positive` and `negative`.",
        file.Name(), fmt::join(unknown_labels, "', '")));
  }
}

void FileEvents::DateLabels() {
  if (!has_undated_) return;
  by_time_.Visit([&](const Event& event, std::string_view) {
    if (event.IsScore()) by_id_.Add(event, {});
  });

  Key id;
  std::optional<Time> scored_at;
  std::vector<Event> labels;
  const auto finish_id = [&] {
    for (Event& label : labels) {
      label.time = scored_at.value_or(End());
      if (label.time <= End()) by_time_.Add(label, {});
    }
    labels.clear();
    scored_at.reset();
  };
  by_id_.Visit([&](const Event& event, std::string_view) {
    if (std::exchange(id, event.key) != event.key) finish_id();
    if (event.IsScore()) {
      scored_at = std::min(event.time, scored_at.value_or(event.time));
    } else {
      labels.push_back(event);
    }
  });
  finish_id();
  by_id_.Clear();
}

}  // namespace cutoffd
