#pragma once

#include <string>

#include "config/settings.h"

namespace cutoffd {

struct Preview {
  std::string text;
  bool usable = true;  // False if some topic has records, and none of them can be used.
};

// How the newest `count` records of each topic decode and join, and the disk and memory to expect.
[[nodiscard]] Preview PreviewMonitor(const KafkaSettings& kafka, const MonitorSettings& monitor,
                                     int64_t count);

}  // namespace cutoffd
