#include <sys/resource.h>

#include "core/base/error.h"
#include "daemon/commands/commands.h"
#include "daemon/kafka/consumer.h"
#include "daemon/log.h"
#include "daemon/service/service.h"
#include "daemon/settings_file.h"
#include "daemon/signals.h"
#include "daemon/store/unfinished.h"

namespace cutoffd {

namespace {

// The store keeps all its files open, and HTTP clients must not use up what is left.
void AllowAllFiles() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

void RunCommand(const std::string& config) {
  AllowAllFiles();
  HoldSignals();
  log::ShowTimes();
  Service service([&] {
    Settings settings = LoadSettings(config);
    if (!settings.kafka || !settings.state) {
      throw UsageError(fmt::format(
          "{}:1: `run` needs {}", config,
          settings.kafka ? "`state: {dir: FOLDER}`" : "`kafka: {brokers: [HOST:PORT]}`"));
    }
    if (const auto monitor = UnfinishedMonitor(settings.state->dir)) {
      throw UsageError(
          fmt::format("{} holds an unfinished replay of monitor '{}'; run that replay again, which "
                      "starts it afresh",
                      settings.state->dir, *monitor));
    }
    kafka::Consumer::Check(settings);
    return settings;
  });
  service.Run();
}

}  // namespace cutoffd
