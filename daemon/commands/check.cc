#include <fmt/core.h>

#include "config/load.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/kafka/source.h"

namespace cutoffd {

void CheckCommand(const std::string& config) {
  const Settings settings = LoadSettings(config);
  if (settings.kafka) kafka::Source::Check(*settings.kafka);
  const bool runs = settings.kafka && settings.state;
  PrintResult(fmt::format("{} is valid{}\n", config,
                          runs ? "." : " for `replay`; `run` also needs `kafka` and `state`."));
}

}  // namespace cutoffd
