#pragma once

#include <string_view>

#include "daemon/http/server.h"
#include "daemon/status.h"

namespace cutoffd::http {

// Answers from the published status alone: a request never touches Kafka or the store.
[[nodiscard]] Response Route(const StatusBoard& board, std::string_view target);

}  // namespace cutoffd::http
