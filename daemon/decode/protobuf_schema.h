#pragma once

#include <google/protobuf/descriptor.h>

#include "daemon/decode/reader.h"

namespace cutoffd {

// A .proto file, after those of its imports that are found from its folder or one above.
[[nodiscard]] SchemaTexts ReadProtoFiles(const std::string& path);

// Builds the files, each as .proto text or as a descriptor in base64, and gives the last. An import
// that is neither among them nor Protobuf's own leaves its types known by name alone.
// Throws a UsageError that names the cause.
const google::protobuf::FileDescriptor& BuildProtoFiles(const SchemaTexts& texts,
                                                        google::protobuf::DescriptorPool& pool);

}  // namespace cutoffd
