#pragma once

#include <memory>
#include <string>

#include "daemon/decode/reader.h"

namespace cutoffd {

// Of the messages of the last of the schemas, each after the list of indexes by which Confluent's
// serializers name its type. Both throw a UsageError for a bad schema.
[[nodiscard]] std::unique_ptr<Reader> MakeIndexedProtobufReader(const SchemaTexts& schemas,
                                                                const FieldTable& fields);

// Of one type of message in a .proto file: its first, if `message` is empty.
[[nodiscard]] std::unique_ptr<Reader> MakeProtobufReader(const std::string& file,
                                                         const std::string& message,
                                                         const FieldTable& fields);

}  // namespace cutoffd
