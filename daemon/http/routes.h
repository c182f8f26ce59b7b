#pragma once

#include <string_view>

#include "daemon/engine/mailbox.h"
#include "daemon/http/server.h"
#include "daemon/status.h"

namespace cutoffd::http {

// Answers from the published status alone, except for slow targets, which ask the engine.
[[nodiscard]] Response Route(const StatusBoard& board, Mailbox& mailbox, std::string_view target);
[[nodiscard]] bool IsSlow(std::string_view target);

}  // namespace cutoffd::http
