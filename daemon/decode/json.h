#pragma once

#include <memory>

#include "daemon/decode/reader.h"

namespace cutoffd {

// Of records that are each one JSON object.
[[nodiscard]] std::unique_ptr<Reader> MakeJsonReader(const FieldTable& fields);

}  // namespace cutoffd
