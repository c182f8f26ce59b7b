#pragma once

#include <memory>

#include "daemon/decode/reader.h"

namespace cutoffd {

// Of Avro's binary encoding, written with the last of the schemas. A union stands for its branch,
// and a field also answers to its aliases. Throws a UsageError for a bad schema.
[[nodiscard]] std::unique_ptr<Reader> MakeAvroReader(const SchemaTexts& schemas,
                                                     const FieldTable& fields);

}  // namespace cutoffd
