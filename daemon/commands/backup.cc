#include "core/base/error.h"
#include "daemon/commands/commands.h"
#include "daemon/log.h"
#include "daemon/settings_file.h"
#include "daemon/store/copy.h"

namespace cutoffd {
namespace {

std::string StateDir(const CopyOptions& options) {
  if (!options.state_dir.empty()) return options.state_dir;
  const std::optional<StateSettings> state =
      options.config.empty() ? std::nullopt : LoadSettings(options.config).state;
  if (!state) throw UsageError("give --state-dir, or a --config that has `state`");
  return state->dir;
}

}  // namespace

void BackupCommand(const CopyOptions& options) {
  CopyState(StateDir(options), options.copy);
  log::Info("{} holds the state as of its last checkpoint", options.copy);
}

void RestoreCommand(const CopyOptions& options) {
  CopyState(options.copy, StateDir(options));
  log::Info("restored; `cutoffd run` will read Kafka again from where the backup was taken");
}

}  // namespace cutoffd
