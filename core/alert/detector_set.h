#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/alert/detector.h"
#include "core/state/records.h"

namespace cutoffd {

// The instances of a monitor's detectors. Each is stored as a record of its own, which is written
// only if the instance was used.
class DetectorSet {
 public:
  struct Id {
    const DetectorType* type = nullptr;  // One of DetectorTypes.
    std::string point;
    std::string subject;  // The name of its segment or label source.

    auto operator<=>(const Id&) const = default;
  };

  explicit DetectorSet(const StateRecords& stored);
  // Lists what has changed since the last call.
  void Save(StateChanges& changes);

  // Null if there is none.
  [[nodiscard]] const Detector* Find(const Id& id) const;
  // How many of this type watch the point.
  [[nodiscard]] size_t Count(const DetectorType& type, const std::string& point) const;

  // Makes it, if there is none.
  [[nodiscard]] Detector& Use(const Id& id);
  void UseEach(const std::function<void(const Id&, Detector&)>& use);
  void EraseIf(const std::function<bool(const Id&)>& gone);

 private:
  struct Instance {
    std::unique_ptr<Detector> detector;
    bool saved = false;
  };

  std::map<Id, Instance> instances_;
  std::map<Id, size_t> counts_;  // By ids without a subject.
  std::vector<std::string> erased_records_;
};

}  // namespace cutoffd
