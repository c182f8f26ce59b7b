#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "daemon/evaluate/labeled_rows.h"

namespace cutoffd {

struct Columns {
  std::string score = "score";
  std::string label = "label";
  std::string weight;  // These two are not read if empty.
  std::string amount;
  std::optional<std::string> positive;  // Then every other label is negative.
};

struct LabeledFile {
  std::string name;
  LabeledRows rows;
  int64_t skipped = 0;
  std::vector<std::string> warnings;
};

// Rows without a usable score, label or weight are skipped and counted. Throws a UsageError,
// listing the values seen, if it is not plain which label is positive.
[[nodiscard]] LabeledFile ReadLabeledFile(const std::string& path, const Columns& columns);

}  // namespace cutoffd
