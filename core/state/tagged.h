#pragma once

#include <string>
#include <string_view>

#include "core/state/fields.h"
#include "core/state/records.h"

// Stored types as records, in Protobuf's wire format.
namespace cutoffd {

[[nodiscard]] std::string EncodeFields(FieldVisitor::Nested fields);
// Throws, naming the record and the field, if the bytes are not of these fields.
void DecodeFields(std::string_view record, std::string_view bytes, FieldVisitor::Nested fields);

void SaveRecord(StateChanges& changes, std::string_view name, auto& value) {
  changes[std::string(name)] = {StateChange::Kind::kPut,
                                EncodeFields([&](FieldVisitor& field) { value.Fields(field); })};
}

// Leaves `value` as it is, and returns false, if there is no such record.
bool LoadRecord(const StateRecords& stored, std::string_view name, auto& value) {
  const auto record = stored.find(name);
  if (record == stored.end()) return false;
  DecodeFields(name, record->second, [&](FieldVisitor& field) { value.Fields(field); });
  return true;
}

}  // namespace cutoffd
