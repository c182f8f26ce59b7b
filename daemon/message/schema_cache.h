#pragma once

#include <future>
#include <map>
#include <memory>

#include "daemon/message/registry.h"

namespace cutoffd {

// A reader for each schema that a topic's records name. It asks the registry in the background, and
// for each schema apart, so that one that fails holds up only its own records. Not thread-safe.
class SchemaCache {
 public:
  SchemaCache(RegistrySettings registry, FieldTable fields)
      : registry_(std::move(registry)), fields_(std::move(fields)) {}

  struct Answer {
    Reader* reader = nullptr;  // It lasts until the next call. Null if there is no such schema,
    bool held = false;         // or if that is not known yet.
    Format format = Format::kJson;
  };
  // A frame is a 0 and an id of 4 bytes, or a 1 and a GUID of 16.
  [[nodiscard]] Answer Find(std::string_view frame);

  // Why a record has lately been held, if the registry is at fault.
  [[nodiscard]] std::string_view Trouble() const;

 private:
  struct Schema {
    Format format = Format::kJson;
    std::unique_ptr<Reader> reader;
    std::future<std::optional<RegisteredSchema>> answer;
    Uptime ask_at;
    std::string failure;                // Of the last question.
    std::optional<Uptime> absent_from;  // When "not found" is believed, once that has been said.
  };

  void Ask(std::string_view frame, Schema& schema, Uptime now);
  [[nodiscard]] Uptime WhenToBelieveAbsence(Uptime now);

  RegistrySettings registry_;
  FieldTable fields_;
  std::map<std::string, Schema, std::less<>> schemas_;  // By their frame.
  int absent_in_a_row_ = 0;
  int doubts_left_ = 0;
  Uptime doubts_renewed_at_;
  std::string trouble_;
  Uptime troubled_until_;
};

}  // namespace cutoffd
