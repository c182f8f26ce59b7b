#include "daemon/replay/replay.h"

#include <map>

#include "core/base/error.h"
#include "core/series/tick.h"
#include "daemon/engine/engine.h"
#include "daemon/files/progress_line.h"
#include "daemon/files/temp_dir.h"
#include "daemon/log.h"
#include "daemon/replay/file_events.h"
#include "daemon/store/unfinished.h"

namespace cutoffd {
namespace {

constexpr std::chrono::seconds kSpreadsheetDays(36'526);  // Its number for the year 2000.

// A file that is named more than once is read once, for all that it carries.
std::map<std::string, Roles> RolesByFile(const MonitorSettings& monitor, const ReplayJob& job) {
  if (!job.labels.empty() && job.labels.size() != monitor.sources.size()) {
    throw UsageError(fmt::format(
        "--labels is given {} time(s), but monitor '{}' has {} label source(s); give one file for "
        "each, in the config's order",
        job.labels.size(), monitor.spec.name, monitor.sources.size()));
  }
  std::map<std::string, Roles> roles{{job.scores, {.scores = true}}};
  for (size_t place = 0; place < monitor.sources.size(); ++place) {
    roles[job.labels.empty() ? job.scores : job.labels[place]].sources.push_back(place);
  }
  return roles;
}

// Feeds the events as one live partition, under a wall clock that follows them hour by hour, so
// that the alerts see what they would have seen.
void Play(FileEvents& events, Engine& engine) {
  Intake& intake = *engine.Intakes()[0];
  const Progress::Track track = intake.Tracks().AddTrack(true);
  intake.Tracks().SetBacklog(track, false);
  auto rejected = events.RejectedByTick().begin();
  Time wall;
  Uptime uptime;
  const auto set_wall = [&](Time time, bool outage) {
    wall = time;
    // A pause, as when a live partition has delivered all it has.
    uptime += std::chrono::minutes(1);
    engine.SetNow({wall, uptime});
    if (outage) intake.NoteOutage();
    for (; rejected != events.RejectedByTick().end() && rejected->first < time; ++rejected) {
      for (const bool of_label : {false, true}) {
        for (auto n = rejected->second.at(of_label ? 1 : 0); n > 0; --n)
          intake.NoteRejection(rejected->first, of_label);
      }
    }
    intake.Flush();
  };
  // A file says nothing of the scores after its last, so that silence is as in an outage.
  const Time end_of_scores = FloorTo(events.LastScore(), kTick) + kTick;
  const auto advance = [&](Time time) {
    if (wall < end_of_scores && time > end_of_scores) set_wall(end_of_scores, /*outage=*/false);
    set_wall(time, /*outage=*/time > end_of_scores);
  };
  ProgressLine progress("replaying");
  uint64_t done = 0;
  events.Visit([&](const Event& event, std::string_view attributes) {
    progress.Count([&] { return static_cast<double>(done) / static_cast<double>(events.Size()); });
    if (event.time - wall >= std::chrono::hours(1))
      advance(FloorTo(event.time, std::chrono::hours(1)));
    Invariant(!intake.Offer(track, event, attributes), "events in order are never refused");
    if (++done % 1024 == 0 && engine.IsFull()) engine.Checkpoint();
  });
  advance(events.End());
}

}  // namespace

void Replay(const MonitorSettings& monitor, const ReplayJob& job, Time wall,
            const std::function<void(Intake&)>& finish) {
  const std::map<std::string, Roles> roles = RolesByFile(monitor, job);
  if (job.state_dir && !Store::Exists(*job.state_dir) && !Store::IsVacant(*job.state_dir)) {
    throw UsageError(fmt::format("--state-dir {} is not empty", job.state_dir->string()));
  }
  const TempDir scratch;
  const std::filesystem::path dir = job.state_dir.value_or(scratch.Path());
  Engine engine(dir);
  if (const auto unfinished = UnfinishedMonitor(dir)) engine.Erase(*unfinished);
  std::filesystem::remove(UnfinishedMark(dir));
  if (engine.HasState(monitor.spec.name)) {
    throw UsageError(fmt::format("--state-dir is not empty: it has state of monitor '{}' already",
                                 monitor.spec.name));
  }
  engine.Configure({&monitor, 1}, {.wall = wall});
  Intake& intake = *engine.Intakes()[0];

  FileEvents events(monitor, wall, job.now);
  for (const auto& [path, carried] : roles) events.Read(path, carried);
  events.DateLabels();
  if (events.Oldest() >= Time(kSpreadsheetDays) && events.End() < Time(2 * kSpreadsheetDays)) {
    log::Warning(
        "every timestamp lies on 1 January 1970. If they are a spreadsheet's day numbers, save "
        "them as YYYY-MM-DD");
  }
  for (const auto& [kind, rejected] : events.GetRejections()) {
    intake.Reject(kind.first, kind.second, rejected.count);
    log::Warning("rejected {} record(s); the first is at {}", rejected.count, rejected.first);
  }

  WriteDurably(UnfinishedMark(dir), monitor.spec.name + '\n');
  Play(events, engine);

  if (job.state_dir) engine.Checkpoint();
  std::filesystem::remove(UnfinishedMark(dir));
  finish(intake);
}

}  // namespace cutoffd
