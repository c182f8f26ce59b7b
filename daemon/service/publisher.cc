#include "daemon/service/publisher.h"

#include <algorithm>
#include <utility>

#include "daemon/export/metrics.h"
#include "daemon/log.h"

namespace cutoffd {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

// Reports come as often as takes a thousandth of the time, within these bounds.
std::chrono::nanoseconds Gap(std::chrono::nanoseconds took, milliseconds longest) {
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
      log::Warning("monitor '{}' raises {} for {}{}: {}", monitor.name, episode.key.alert,
                   episode.key.segment, episode.key.point.empty() ? "" : " at " + episode.key.point,
                   episode.summary);
      any = true;
    }
  }
  return any;
}

// After a pause the engine starts from its last checkpoint, and counters must not go back.
bool IsBehind(const MonitorReport& now, const MonitorReport& before) {
  return !now.caught_up &&
         (now.counts.scores < before.counts.scores || now.counts.labels < before.counts.labels);
}

}  // namespace

void Publisher::Reset() {
  next_report_ = next_full_report_ = {};
  segment_quality_.reset();
}

void Publisher::PublishIfDue(Engine& engine, const kafka::Consumer& consumer) {
  const bool caught_up = std::ranges::all_of(
      engine.Intakes(), [](const auto& intake) { return intake->Tracks().CaughtUp(); });
  // Whoever waits for the end of a backlog should then find every figure current.
  if (!std::exchange(was_caught_up_, caught_up) && caught_up) next_report_ = next_full_report_ = {};
  const Now start = Now::Read();
  if (start.uptime < next_report_) return;
  const bool full = start.uptime >= next_full_report_;
  std::vector<MonitorReport> monitors =
      engine.Report(full ? Refresh::kEverything : Refresh::kAllButSegmentQuality);
  const auto before = board_.Latest();
  const bool same = before && std::ranges::equal(monitors, before->monitors, {},
                                                 &MonitorReport::name, &MonitorReport::name);
  const bool behind =
      same && !std::ranges::equal(monitors, before->monitors, std::not_fn(IsBehind));
  if (!segment_quality_ || !same ||
      !std::ranges::equal(monitors, before->monitors, {}, &MonitorReport::segments_revision,
                          &MonitorReport::segments_revision)) {
    segment_quality_ = behind ? nullptr : SegmentQualitySeries(monitors);
  }
  const bool alerted =
      before && !before->monitors.empty() && !behind && LogAlerts(before->monitors, monitors);

  const Uptime end = Now::Read().uptime;
  next_report_ = end + Gap(end - start.uptime, milliseconds(4500));
  // Whoever is paged should find the segments and versions current too.
  if (full || alerted) next_full_report_ = full ? end + Gap(end - start.uptime, seconds(50)) : end;
  if (full) health_.full_report_at = start.wall;
  (full ? health_.full_report_seconds : health_.report_seconds) =
      std::chrono::duration<double>(end - start.uptime).count();
  health_.kafka = consumer.GetStatus();
  behind ? PublishHealth() : board_.Publish({health_, std::move(monitors), segment_quality_});
}

void Publisher::PublishHealth() {
  Status status{health_};
  if (const auto before = board_.Latest())
    status = {health_, before->monitors, before->segment_quality};
  for (MonitorReport& monitor : status.monitors) monitor.caught_up = false;
  board_.Publish(std::move(status));
}

}  // namespace cutoffd
