#include "daemon/service.h"

#include <algorithm>

#include "config/error.h"
#include "daemon/export/metrics.h"
#include "daemon/http/routes.h"
#include "daemon/log.h"
#include "daemon/signals.h"

namespace cutoffd {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kIdleWait(200);

// Reports come as often as takes a thousandth of the time, within these bounds.
std::chrono::nanoseconds Pause(std::chrono::nanoseconds took, milliseconds longest) {
  return std::clamp<std::chrono::nanoseconds>(1000 * took, milliseconds(250), longest);
}

// Returns whether any has begun.
bool LogAlerts(std::span<const MonitorReport> before, std::span<const MonitorReport> now) {
  bool any = false;
  for (const MonitorReport& monitor : now) {
    const auto earlier = std::ranges::find(before, monitor.name, &MonitorReport::name);
    for (const Episode& episode : monitor.alerts) {
      const auto same = [&](const Episode& old) {
        return old.since == episode.since && old.key == episode.key;
      };
      if (episode.until || (earlier != before.end() && std::ranges::any_of(earlier->alerts, same)))
        continue;
      log::Warning("monitor '{}' raises {} for {}{}: {}", monitor.name, Name(episode.key.alert),
                   episode.key.segment, episode.key.point.empty() ? "" : " at " + episode.key.point,
                   episode.summary);
      any = true;
    }
  }
  return any;
}

}  // namespace

Service::Service(SettingsLoader load, std::function<Now()> clock)
    : load_(std::move(load)),
      clock_(std::move(clock)),
      settings_(load_()),
      server_(
          settings_.listen,
          [this](std::string_view target) { return http::Route(board_, mailbox_, target); },
          http::IsSlow),
      engine_(settings_.state.value().dir) {
  engine_.Configure(settings_.monitors, clock_());
  status_.config_loaded_at = Now::Read().wall;
}

Service::~Service() { mailbox_.Close(); }

void Service::Connect() {
  source_ = std::make_unique<kafka::Source>(
      settings_.kafka.value(), TopicFeed::ForAll(engine_.Intakes(), settings_.kafka->registry));
  // At once, so that the stored meaning is that of the running config, and a disk that cannot be
  // written shows now.
  Checkpoint();
  next_full_report_ = {};
  status_.segment_quality_text.reset();
  Publish();
}

void Service::Run() {
  Connect();
  log::Info("ready; serving {}/metrics", Url());
  for (Signal signal = Signal::kNone; signal != Signal::kStop;) {
    if (signal == Signal::kHangUp) Reload();
    const Now now = clock_();
    engine_.SetNow(now);
    const bool busy = source_->Poll(now.uptime);
    if (source_->IsCutOff()) {
      for (const auto& intake : engine_.Intakes()) intake->NoteOutage();
    }
    if (engine_.IsFull() || now.uptime >= next_checkpoint_) {
      Checkpoint();
      source_->Commit(milliseconds(0));
    }
    const bool caught_up = std::ranges::all_of(
        engine_.Intakes(), [](const auto& intake) { return intake->Tracks().CaughtUp(); });
    // Whoever waits for the end of a backlog should then find every figure current.
    if (!std::exchange(was_caught_up_, caught_up) && caught_up)
      next_report_ = next_full_report_ = {};
    if (now.uptime >= next_report_) Publish();
    mailbox_.Deliver(engine_);
    signal = NextSignal(busy ? milliseconds(0) : kIdleWait);
  }
  Checkpoint();
  source_->Commit(seconds(1));
  log::Info("stored the state; stopping");
}

void Service::Reload() {
  Checkpoint();
  try {
    Settings next = load_();
    if (next.state.value().dir != settings_.state.value().dir || next.listen != settings_.listen) {
      throw UsageError("a change of `state.dir` or `http.listen` needs a restart");
    }
    engine_.Configure(next.monitors, clock_());
    settings_ = std::move(next);
  } catch (const UsageError& error) {
    status_.reload_succeeded = false;
    log::Error("not reloaded; the running config stays: {}", error.what());
    return Publish();
  }
  status_.reload_succeeded = true;
  status_.config_loaded_at = Now::Read().wall;
  Connect();
  log::Info("reloaded the config");
}

void Service::Checkpoint() {
  engine_.Checkpoint();
  engine_.EraseRemovedMonitors();
  const Now now = Now::Read();
  status_.checkpoint_at = now.wall;
  status_.store_bytes = engine_.DiskBytes();
  next_checkpoint_ = now.uptime + settings_.state.value().checkpoint_interval;
}

void Service::Publish() {
  const Uptime start = Now::Read().uptime;
  const bool full = start >= next_full_report_;
  if (full) status_.full_report_at = Now::Read().wall;
  std::vector<MonitorReport> monitors =
      engine_.Report(full ? Refresh::kEverything : Refresh::kAllButSegmentQuality);
  (full ? status_.full_report_seconds : status_.report_seconds) =
      std::chrono::duration<double>(Now::Read().uptime - start).count();
  const auto before = board_.Latest();
  if (!status_.segment_quality_text ||
      !std::ranges::equal(monitors, before->monitors, {}, &MonitorReport::segments_revision,
                          &MonitorReport::segments_revision)) {
    status_.segment_quality_text =
        std::make_shared<const FamilyTexts>(SegmentQualityText(monitors));
  }
  Status status = status_;
  status.monitors = std::move(monitors);
  status.kafka = source_->GetStatus();
  const bool alerted = before && LogAlerts(before->monitors, status.monitors);
  board_.Publish(std::move(status));
  const Uptime end = Now::Read().uptime;
  next_report_ = end + Pause(end - start, milliseconds(4500));
  if (full) next_full_report_ = end + Pause(end - start, seconds(50));
  // Whoever is paged should find the segments and versions current too.
  if (alerted && !full) next_full_report_ = end;
}

}  // namespace cutoffd
