#include "daemon/http/routes.h"

#include "daemon/export/metrics.h"
#include "daemon/export/report_json.h"

namespace cutoffd::http {

Response Route(const StatusBoard& board, std::string_view target) {
  const std::string_view path = target.substr(0, target.find('?'));
  const std::shared_ptr<const Status> status = board.Latest();
  const Response loading{.status = 503, .body = "Loading the state.\n"};
  if (path == "/metrics") {
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
            .body = MetricsText(status.get())};
  }
  if (path == "/-/healthy") return {.body = "Healthy.\n"};
  if (path == "/-/ready") return status ? Response{.body = "Ready.\n"} : loading;
  if (path == "/api/v1/report") {
    return status
               ? Response{.content_type = "application/json", .body = ReportJson(status->monitors)}
               : loading;
  }
  return {.status = path == "/" ? 200U : 404U,
          .body = "cutoffd serves /metrics, /api/v1/report, /-/healthy and /-/ready.\n"};
}

}  // namespace cutoffd::http
