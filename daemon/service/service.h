#pragma once

#include <functional>
#include <memory>
#include <string>

#include "config/settings.h"
#include "daemon/engine/clock_guard.h"
#include "daemon/engine/engine.h"
#include "daemon/engine/mailbox.h"
#include "daemon/http/routes.h"
#include "daemon/http/server.h"
#include "daemon/kafka/consumer.h"
#include "daemon/service/pause.h"
#include "daemon/service/publisher.h"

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

  // Only before Run, and unless the disk is full.
  [[nodiscard]] Engine& GetEngine() { return engine_.value(); }
  [[nodiscard]] const StatusBoard& Board() const { return publisher_.Board(); }
  [[nodiscard]] std::string Url() const { return server_.Url(); }

  // Reloads on SIGHUP. On SIGINT or SIGTERM it checkpoints and returns.
  void Run();

 private:
  // Pauses if the work finds the disk full.
  void PauseIfDiskFull(const std::function<void()>& work);
  void Open();
  void Connect();
  void Resume();
  // One turn of the loop: reads records, and then does whatever is due. False if it is idle.
  bool RunOnce();
  void Reload();
  void Checkpoint();
  [[nodiscard]] Now GuardedNow();

  SettingsLoader load_;
  std::function<Now()> clock_;  // That the monitors go by.
  Settings settings_;
  ClockGuard clock_guard_;
  Publisher publisher_;
  Mailbox mailbox_;
  http::Routes routes_{Board(), mailbox_};
  http::Server server_;
  std::optional<Engine> engine_;  // Both are gone during a pause.
  std::unique_ptr<kafka::Consumer> consumer_;
  std::optional<Pause> pause_;
  std::map<std::string, Losses> losses_;
  Uptime next_checkpoint_;
  bool announced_ = false;
};

}  // namespace cutoffd
