#include "core/alert/detector_set.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <utility>

#include "core/alert/detector_table.h"
#include "core/state/tagged.h"

namespace cutoffd {
namespace {

constexpr std::string_view kRecordKind = "detector";

std::string RecordName(const DetectorSet::Id& id) {
  return fmt::format("{1}{0}{2}{0}{3}{0}{4}", kNameSeparator, kRecordKind, id.type->name, id.point,
                     id.subject);
}

}  // namespace

DetectorSet::DetectorSet(const StateRecords& stored) {
  const std::string prefix = std::string(kRecordKind) + kNameSeparator;
  ForEachRecord(stored, prefix, [&](std::string_view name, const std::string&) {
    const std::vector<std::string> parts = absl::StrSplit(std::string(name), kNameSeparator);
    const Id id{FindDetectorType(parts.at(0)), parts.at(1), parts.at(2)};
    Invariant(id.type != nullptr, "a detector that is retired is migrated away");
    LoadRecord(stored, RecordName(id), Use(id));
    instances_[id].saved = true;
  });
}

void DetectorSet::Save(StateChanges& changes) {
  for (std::string& name : std::exchange(erased_records_, {}))
    changes[std::move(name)] = {StateChange::Kind::kErase, {}};
  for (auto& [id, instance] : instances_) {
    if (!std::exchange(instance.saved, true))
      SaveRecord(changes, RecordName(id), *instance.detector);
  }
}

const Detector* DetectorSet::Find(const Id& id) const {
  const auto found = instances_.find(id);
  return found == instances_.end() ? nullptr : found->second.detector.get();
}

size_t DetectorSet::Count(const DetectorType& type, const std::string& point) const {
  const auto found = counts_.find({&type, point});
  return found == counts_.end() ? 0 : found->second;
}

Detector& DetectorSet::Use(const Id& id) {
  Instance& instance = instances_[id];
  if (!instance.detector) {
    instance.detector = id.type->make();
    ++counts_[{id.type, id.point}];
  }
  instance.saved = false;
  return *instance.detector;
}

void DetectorSet::UseEach(const std::function<void(const Id&, Detector&)>& use) {
  for (const auto& [id, instance] : instances_) use(id, Use(id));
}

void DetectorSet::EraseIf(const std::function<bool(const Id&)>& gone) {
  std::erase_if(instances_, [&](const auto& instance) {
    const Id& id = instance.first;
    if (!gone(id)) return false;
    erased_records_.push_back(RecordName(id));
    --counts_[{id.type, id.point}];
    return true;
  });
}

}  // namespace cutoffd
