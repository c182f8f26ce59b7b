#pragma once

#include <string>

#include "core/report/report.h"
#include "daemon/clocks.h"
#include "daemon/simulate/traffic.h"

namespace cutoffd {

// The demo: a healthy model, a retrain on a frozen threshold, the alert, and the threshold that
// would fix it. Its clock starts some hours back, and runs fast until it has caught up.
class Story {
 public:
  explicit Story(const Now& start) : start_(start) {}

  [[nodiscard]] TrafficModel Model() const;
  [[nodiscard]] Now ClockAt(const Now& now) const;
  // What has not been told yet of all that the report shows.
  [[nodiscard]] std::string Tell(const MonitorReport& report, const std::string& url);

 private:
  Now start_;
  int told_ = 0;
};

}  // namespace cutoffd
