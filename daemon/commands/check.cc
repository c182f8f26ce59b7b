#include <fmt/format.h>

#include "core/base/error.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/http/access.h"
#include "daemon/kafka/consumer.h"
#include "daemon/log.h"
#include "daemon/settings_file.h"
#include "daemon/setup/preview.h"

namespace cutoffd {

void CheckCommand(const CheckOptions& options) {
  const Settings settings = LoadSettings(options.config);
  if (settings.kafka) kafka::Consumer::Check(settings);
  try {
    std::ignore = http::Access(settings.access);
  } catch (const UsageError& error) {
    // A config is often checked far from its secrets.
    log::Warning("`run` would refuse this here: {}", error.what());
  }
  if (options.sample > 0 && !settings.kafka)
    throw UsageError(
        "--sample reads topics, so the config needs `kafka`. For files, try `replay`.");
  const bool runs = settings.kafka && settings.state;
  PrintResult(fmt::format("{} is valid{}\n", options.config,
                          runs ? "." : " for `replay`; `run` also needs `kafka` and `state`."));
  bool usable = true;
  for (const MonitorSettings& monitor :
       options.sample > 0 ? settings.monitors : std::vector<MonitorSettings>()) {
    const Preview preview = PreviewMonitor(*settings.kafka, monitor, options.sample);
    PrintResult(preview.text);
    usable = usable && preview.usable;
  }
  if (!usable) throw std::runtime_error("none of a topic's sampled records can be used");
}

}  // namespace cutoffd
