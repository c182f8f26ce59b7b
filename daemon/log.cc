#include "daemon/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>

namespace cutoffd::log {
namespace {

spdlog::logger& Logger() {
  // Never destroyed, since a Kafka client may still be closing when the process exits.
  static spdlog::logger& logger = *[] {
    auto* made =
        new spdlog::logger("cutoffd", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
    made->set_pattern("%^%l%$: %v");
    return made;
  }();
  return logger;
}

}  // namespace

void Write(Level level, std::string_view message) {
  constexpr std::array kLevels = {spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  Logger().log(kLevels.at(static_cast<size_t>(level)), message);
}

void ShowTimes() {
  Logger().set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$: %v", spdlog::pattern_time_type::utc);
}

}  // namespace cutoffd::log
