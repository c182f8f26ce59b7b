#pragma once

#include <string_view>

#include "daemon/engine/mailbox.h"
#include "daemon/http/server.h"
#include "daemon/status.h"

namespace cutoffd::http {

// Answers from the published status alone, except for slow targets, which ask the engine. Those may
// be answered on one thread while the rest are on another.
class Routes {
 public:
  Routes(const StatusBoard& board, Mailbox& mailbox) : board_(&board), mailbox_(&mailbox) {}

  [[nodiscard]] Response Answer(std::string_view target);

 private:
  const StatusBoard* board_;
  Mailbox* mailbox_;
  // The report takes long to write, and scrapes would wait for each.
  std::weak_ptr<const Status> reported_;
  std::string report_;
};

[[nodiscard]] bool IsSlow(std::string_view target);

}  // namespace cutoffd::http
