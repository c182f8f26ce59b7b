#pragma once

#include <string>
#include <vector>

#include "config/settings.h"

namespace cutoffd {

// Some records of a topic or file whose fields are not known yet, as columns.
struct RecordSample {
  struct Column {
    FieldPath path;
    std::vector<std::string> values;  // Empty where a record lacks it.
  };

  std::string topic;  // Empty for a file.
  Encoding encoding;
  std::vector<Column> columns;
};

// Both throw if there is no record that can be read.
[[nodiscard]] RecordSample SampleFile(const std::string& path, size_t count);
[[nodiscard]] RecordSample SampleTopic(const KafkaSettings& kafka, const std::string& topic,
                                       size_t count);

}  // namespace cutoffd
