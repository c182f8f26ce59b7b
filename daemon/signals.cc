#include "daemon/signals.h"

#include <atomic>
#include <csignal>
#include <stdexcept>
#include <tuple>

namespace cutoffd {
namespace {

std::atomic<bool> interrupted = false;

sigset_t Held() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  return signals;
}

}  // namespace

void HoldSignals() {
  // These then show as errors of the write that caused them.
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::ignore = std::signal(signal, SIG_IGN);
  const sigset_t signals = Held();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Signal NextSignal(std::chrono::milliseconds wait) {
  const sigset_t signals = Held();
  const timespec timeout{.tv_sec = wait.count() / 1000, .tv_nsec = wait.count() % 1000 * 1'000'000};
  const int signal = sigtimedwait(&signals, nullptr, &timeout);
  if (signal < 0) return Signal::kNone;
  return signal == SIGHUP ? Signal::kHangUp : Signal::kStop;
}

void InterruptOnSignal() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void ThrowIfInterrupted() {
  if (interrupted) throw std::runtime_error("interrupted");
}

}  // namespace cutoffd
