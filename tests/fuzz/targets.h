#pragma once

#include <string_view>

namespace cutoffd::test {

// Runs one of json, avro, protobuf, file and config on any bytes. Only the errors that users are
// meant to see are caught. For avro and protobuf, the bytes are a schema, a zero and a record.
void Fuzz(std::string_view target, std::string_view bytes);

}  // namespace cutoffd::test
