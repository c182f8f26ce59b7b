#pragma once

#include "daemon/engine/engine.h"
#include "daemon/kafka/consumer.h"
#include "daemon/status.h"

namespace cutoffd {

// Decides when a report is due, makes it, and puts it on the board. For the engine's thread.
class Publisher {
 public:
  [[nodiscard]] const StatusBoard& Board() const { return board_; }
  // The next status takes the daemon's own figures from this.
  [[nodiscard]] Health& GetHealth() { return health_; }

  void PublishIfDue(Engine& engine, const kafka::Consumer& consumer);
  // The next report is due at once, and takes nothing over from the last.
  void Reset();
  // With the monitors' figures as they were, if there were any.
  void PublishHealth();

 private:
  StatusBoard board_;
  Health health_;
  std::shared_ptr<const LastingSeries> segment_quality_;
  Uptime next_report_;
  Uptime next_full_report_;
  bool was_caught_up_ = false;
};

}  // namespace cutoffd
