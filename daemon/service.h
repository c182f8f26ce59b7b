#pragma once

#include <functional>
#include <memory>
#include <string>

#include "config/settings.h"
#include "daemon/engine/engine.h"
#include "daemon/engine/mailbox.h"
#include "daemon/http/server.h"
#include "daemon/kafka/source.h"
#include "daemon/status.h"

namespace cutoffd {

// The daemon: Kafka into the engine, and its reports onto HTTP. Call HoldSignals before making one.
class Service {
 public:
  // Its settings must have `kafka` and `state`. It may throw.
  using SettingsLoader = std::function<Settings()>;

  // Listens, and then loads the state.
  explicit Service(SettingsLoader load, std::function<Now()> clock = Now::Read);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  [[nodiscard]] Engine& GetEngine() { return engine_; }
  [[nodiscard]] const StatusBoard& Board() const { return board_; }
  [[nodiscard]] std::string Url() const { return server_.Url(); }

  // Reloads on SIGHUP. On SIGINT or SIGTERM it checkpoints and returns.
  void Run();

 private:
  using Uptime = Progress::Uptime;

  void Connect();
  void Reload();
  void Checkpoint();
  void Publish();

  SettingsLoader load_;
  std::function<Now()> clock_;  // That the monitors go by.
  Settings settings_;
  StatusBoard board_;
  Mailbox mailbox_;
  http::Server server_;
  Engine engine_;
  std::unique_ptr<kafka::Source> source_;

  Status status_;  // Without the monitors' reports.
  Uptime next_checkpoint_;
  Uptime next_report_;
  Uptime next_full_report_;
  bool was_caught_up_ = false;
};

}  // namespace cutoffd
