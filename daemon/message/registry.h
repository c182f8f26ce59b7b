#pragma once

#include <optional>
#include <string>

#include "config/settings.h"
#include "daemon/decode/reader.h"

namespace cutoffd {

struct RegisteredSchema {
  Format format = Format::kAvro;
  SchemaTexts texts;
};

// Fetches "ids/N" or "guids/G" and its references from a Confluent-compatible registry. Gives none
// if the registry says that there is no such schema, and throws for any other failure.
[[nodiscard]] std::optional<RegisteredSchema> FetchSchema(const RegistrySettings& registry,
                                                          const std::string& id);

}  // namespace cutoffd
