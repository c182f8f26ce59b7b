#include "daemon/service/service.h"

#include <utility>

#include "core/base/error.h"
#include "daemon/log.h"
#include "daemon/signals.h"
#include "daemon/store/disk_full.h"

namespace cutoffd {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kIdleWait(200);

}  // namespace

Service::Service(SettingsLoader load, std::function<Now()> clock)
    : load_(std::move(load)),
      clock_(std::move(clock)),
      settings_(load_()),
      server_(
          settings_.listen, http::Access(settings_.access),
          [this](std::string_view target) { return routes_.Answer(target); }, http::IsSlow) {
  publisher_.GetHealth().config_loaded_at = Now::Read().wall;
  PauseIfDiskFull([&] { Open(); });
}

Service::~Service() { mailbox_.Close(); }

void Service::Run() {
  if (engine_) PauseIfDiskFull([&] { Connect(); });
  bool reload = false;
  for (Signal signal = Signal::kNone; signal != Signal::kStop;) {
    reload = reload || signal == Signal::kHangUp;
    bool busy = false;
    PauseIfDiskFull([&] {
      if (!engine_) return Resume();
      if (reload) Reload();
      reload = false;
      busy = RunOnce();
    });
    signal = NextSignal(busy ? milliseconds(0) : kIdleWait);
  }
  PauseIfDiskFull([&] {
    if (!engine_) return;
    Checkpoint();
    consumer_->Commit(seconds(1));
  });
  log::Info("{}; stopping", engine_ ? "stored the state" : "the last checkpoint stands");
}

void Service::PauseIfDiskFull(const std::function<void()>& work) try {
  work();
} catch (const DiskFull& full) {
  if (!std::exchange(publisher_.GetHealth().disk_full, true)) {
    log::Error(
        "ingest is paused until there is space, and nothing is lost while Kafka keeps it; "
        "{}/metrics is served meanwhile: {}",
        Url(), full.what());
  }
  publisher_.PublishHealth();
  consumer_.reset();
  engine_.reset();
  pause_.emplace(settings_.state.value().dir, Now::Read().uptime);
}

void Service::Open() {
  engine_.emplace(settings_.state.value().dir).Configure(settings_.monitors, clock_());
}

void Service::Connect() {
  consumer_ = std::make_unique<kafka::Consumer>(
      settings_.kafka.value(), TopicFeed::ForAll(engine_->Intakes(), settings_.kafka->registry),
      losses_);
  engine_->SetNow(GuardedNow());
  // At once, so that the stored meaning is that of the running config, and a disk that cannot be
  // written shows now.
  Checkpoint();
  publisher_.Reset();
  publisher_.PublishIfDue(*engine_, *consumer_);
  if (!std::exchange(announced_, true)) log::Info("ready; serving {}/metrics", Url());
}

void Service::Resume() {
  mailbox_.Refuse();
  if (!pause_.value().IsOver(Now::Read().uptime)) return;
  Open();
  Connect();
  // Only a checkpoint with records in it shows that there is room.
  next_checkpoint_ = std::min(next_checkpoint_, Now::Read().uptime + seconds(3));
}

Now Service::GuardedNow() {
  return clock_guard_.Check(clock_(), engine_->NewestScore(), engine_->LatestClock());
}

bool Service::RunOnce() {
  const Now now = GuardedNow();
  engine_->SetNow(now);
  const bool busy = consumer_->Poll(now.uptime);
  if (consumer_->IsCutOff()) {
    for (const auto& intake : engine_->Intakes()) intake->NoteOutage();
  }
  if (engine_->IsFull() || now.uptime >= next_checkpoint_) {
    Checkpoint();
    consumer_->Commit(milliseconds(0));
    if (std::exchange(publisher_.GetHealth().disk_full, false))
      log::Info("there is space again, and ingest goes on");
  }
  publisher_.PublishIfDue(*engine_, *consumer_);
  mailbox_.Deliver(*engine_);
  return busy;
}

void Service::Reload() {
  Checkpoint();
  Health& health = publisher_.GetHealth();
  try {
    Settings next = load_();
    if (next.state.value().dir != settings_.state.value().dir || next.listen != settings_.listen) {
      throw UsageError("a change of `state.dir` or `http.listen` needs a restart");
    }
    http::Access access(next.access);
    engine_->Configure(next.monitors, GuardedNow());
    server_.SetAccess(std::move(access));
    settings_ = std::move(next);
  } catch (const UsageError& error) {
    health.reload_succeeded = false;
    publisher_.Reset();
    publisher_.PublishIfDue(*engine_, *consumer_);
    return log::Error("not reloaded; the running config stays: {}", error.what());
  }
  health.reload_succeeded = true;
  health.config_loaded_at = Now::Read().wall;
  Connect();
  log::Info("reloaded the config");
}

void Service::Checkpoint() {
  engine_->Checkpoint();
  engine_->EraseRemovedMonitors();
  const Now now = Now::Read();
  publisher_.GetHealth().checkpoint_at = now.wall;
  publisher_.GetHealth().store_bytes = engine_->DiskBytes();
  next_checkpoint_ = now.uptime + settings_.state.value().checkpoint_interval;
}

}  // namespace cutoffd
