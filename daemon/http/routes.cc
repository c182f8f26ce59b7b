#include "daemon/http/routes.h"

#include "daemon/export/metrics.h"
#include "daemon/export/report_json.h"
#include "daemon/http/curve.h"

namespace cutoffd::http {
namespace {

constexpr std::string_view kCurvePath = "/api/v1/curve";

std::string_view PathOf(std::string_view target) { return target.substr(0, target.find('?')); }

}  // namespace

bool IsSlow(std::string_view target) { return PathOf(target) == kCurvePath; }

Response Route(const StatusBoard& board, Mailbox& mailbox, std::string_view target) {
  const std::string_view path = PathOf(target);
  const std::shared_ptr<const Status> status = board.Latest();
  const Response loading{.status = 503, .body = "Loading the state.\n"};
  if (path == "/metrics") {
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
            .body = MetricsText(status.get())};
  }
  if (path == "/-/healthy") return {.body = "Healthy.\n"};
  if (path == "/-/ready") return status ? Response{.body = "Ready.\n"} : loading;
  if (path == kCurvePath)
    return status ? CurveResponse(mailbox, target.substr(path.size())) : loading;
  if (path == "/api/v1/report") {
    return status
               ? Response{.content_type = "application/json", .body = ReportJson(status->monitors)}
               : loading;
  }
  return {
      .status = path == "/" ? 200U : 404U,
      .body = "cutoffd serves /metrics, /api/v1/report, /api/v1/curve, /-/healthy and /-/ready.\n"};
}

}  // namespace cutoffd::http
