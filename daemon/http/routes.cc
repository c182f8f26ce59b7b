#include "daemon/http/routes.h"

#include <utility>

#include "daemon/export/metrics.h"
#include "daemon/export/page.h"
#include "daemon/export/page_json.h"
#include "daemon/export/report_json.h"
#include "daemon/http/questions.h"

namespace cutoffd::http {
namespace {

constexpr std::string_view kCurvePath = "/api/v1/curve";
constexpr std::string_view kFlaggedPath = "/api/v1/flagged";

std::string_view PathOf(std::string_view target) { return target.substr(0, target.find('?')); }

}  // namespace

bool IsSlow(std::string_view target) {
  return PathOf(target) == kCurvePath || PathOf(target) == kFlaggedPath;
}

Response Routes::Answer(std::string_view target) {
  const std::string_view path = PathOf(target);
  const std::shared_ptr<const Status> status = board_->Latest();
  if (path == "/metrics") {
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
            .body = MetricsText(status.get())};
  }
  if (path == "/") return {.content_type = "text/html; charset=utf-8", .body = Page()};
  if (path == "/-/healthy") return {.body = "Healthy.\n"};
  if (!status || status->monitors.empty()) return {.status = 503, .body = "Loading the state.\n"};
  if (path == "/-/ready") return {.body = "Ready.\n"};
  if (path == kCurvePath) return CurveResponse(*mailbox_, target.substr(path.size()));
  if (path == kFlaggedPath) return FlaggedResponse(*mailbox_, target.substr(path.size()));
  if (path == "/api/v1/report") {
    if (std::exchange(reported_, status).lock() != status) report_ = ReportJson(status->monitors);
    return {200, kJson, report_};
  }
  if (path == "/api/v1/overview") return {200, kJson, OverviewJson(status->monitors)};
  return {
      .status = 404,
      .body =
          "cutoffd serves /, /metrics, /api/v1/report, /api/v1/curve, /-/healthy and /-/ready.\n"};
}

}  // namespace cutoffd::http
