#include "daemon/simulate/story.h"

#include <fmt/format.h>

#include <algorithm>

namespace cutoffd {
namespace {

constexpr Duration kHistory = 35 * kDay;
constexpr Duration kBehind = std::chrono::hours(9);
constexpr Duration kHealthyFor = std::chrono::hours(4);
constexpr int kSpeed = 720;  // An hour in five seconds.

}  // namespace

TrafficModel Story::Model() const {
  return {.start = start_.wall - kHistory,
          .events_per_second = 0.25,
          .fraud_share = 0.02,
          .fraud_only = true,
          .delay_curve = {{2 * kDay, 0.1}, {7 * kDay, 0.65}, {14 * kDay, 0.97}},
          .reversed_share = 0.03,
          .reviewed_share = 0.6,
          .block_from = 0.7,
          .holdout_share = 0.2,
          .retrain_at = start_.wall - kBehind + kHealthyFor,
          .retrain_odds = 4,
          .habits = {.frauds_per_card = 2, .weekday_reviews = true, .day_swing = 0.05}};
}

Now Story::ClockAt(const Now& now) const {
  const auto elapsed = std::chrono::floor<Duration>(now.uptime - start_.uptime);
  return {std::min(start_.wall - kBehind + kSpeed * elapsed, now.wall), now.uptime};
}

std::string Story::Tell(const MonitorReport& report, const std::string& url) {
  const PointSpec& point = report.points.at(0);
  const PointAdvice& advice = report.advice.at(0);
  const auto alert = std::ranges::find_if(report.alerts, [&](const Episode& e) {
    return !e.until && e.key.point == point.name && e.key.alert == "threshold_stale";
  });
  std::string text;
  if (told_ == 0) {
    text = fmt::format(
        "\nOpen {0}/ and watch. Hours pass in seconds, until the story has caught up with the "
        "clock.\n"
        "Prometheus can scrape {0}/metrics. Ctrl-C stops the demo.\n\n"
        "1. The model is healthy. It sends payments that score {1} or more to review.\n",
        url, point.threshold.Uniform().value());
  } else if (told_ == 1 && report.clock >= Model().retrain_at) {
    text =
        "2. A retrained model goes live. It scores higher, and nobody has moved the threshold.\n";
  } else if (told_ == 2 && alert != report.alerts.end()) {
    text = fmt::format("3. {} fires, with no label needed. {}\n", alert->key.alert, alert->summary);
  } else if (told_ == 3 && advice.action == PointAdvice::Action::kChange && advice.threshold) {
    text = fmt::format(
        "4. The fix: at a threshold of {0}, reviews pay again. {1}\n"
        "   Try it at {2}/?segment=version%3D{3}&threshold={0}\n",
        *advice.threshold, advice.reason, url, advice.version.value_or(""));
  }
  told_ += text.empty() ? 0 : 1;
  return text;
}

}  // namespace cutoffd
