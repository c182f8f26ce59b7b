#include "daemon/replay/replay.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "daemon/clocks.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/commands.h"
#include "daemon/export/report_json.h"
#include "daemon/export/report_text.h"
#include "daemon/log.h"
#include "daemon/replay/pictures.h"
#include "daemon/settings_file.h"
#include "daemon/signals.h"

namespace cutoffd {
namespace {

const MonitorSettings& ChooseMonitor(const Settings& settings, const std::string& name) {
  std::vector<std::string_view> names;
  for (const MonitorSettings& monitor : settings.monitors) {
    if (monitor.spec.name == name || (name.empty() && settings.monitors.size() == 1))
      return monitor;
    names.emplace_back(monitor.spec.name);
  }
  throw UsageError(
      fmt::format("--monitor must name one of the config's monitors: {}", fmt::join(names, ", ")));
}

}  // namespace

void ReplayCommand(const ReplayOptions& options) {
  const Settings settings = LoadSettings(options.config);
  const MonitorSettings& monitor = ChooseMonitor(settings, options.monitor);
  ReplayJob job{.scores = options.scores, .labels = options.labels};
  if (!options.now.empty()) job.now = TimeArgument("--now", options.now, monitor.timezone);
  if (!options.state_dir.empty()) job.state_dir = options.state_dir;
  InterruptOnSignal();
  Replay(monitor, job, Now::Read().wall, [&](Intake& intake) {
    const MonitorReport report = intake.Report(Refresh::kEverything);
    PrintResult(options.json ? ReportJson({&report, 1}) : ReportText(report));
    if (options.json && report.counts.missing_amounts > 0)
      log::Warning("{} score(s) have no usable amount, which counts as 0",
                   report.counts.missing_amounts);
    const auto& [html, svg] = options.pictures;
    if (!html.empty()) WriteResult(html, ReportPage(intake, report));
    if (!svg.empty()) WriteResults(svg, ReportSvgs(intake, report));
  });
}

}  // namespace cutoffd
