#include "daemon/files/progress_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <tuple>

#include "daemon/signals.h"

namespace cutoffd {
namespace {

constexpr const char* kClearLine = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine(std::string job) : job_(std::move(job)) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::ignore = std::fputs(kClearLine, stderr);
}

void ProgressLine::Show(std::optional<double> share) {
  ThrowIfInterrupted();
  const auto now = std::chrono::steady_clock::now();
  if (now < next_ || isatty(STDERR_FILENO) == 0) return;
  next_ = now + std::chrono::milliseconds(100);
  shown_ = true;
  fmt::print(stderr, "{}{}: {} records{}", kClearLine, job_, records_,
             share ? fmt::format(", {:.0f}%", 100 * *share) : "");
}

}  // namespace cutoffd
