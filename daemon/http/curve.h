#pragma once

#include <string_view>

#include "daemon/engine/mailbox.h"
#include "daemon/http/server.h"

namespace cutoffd::http {

// Answers /api/v1/curve. `query` is empty or begins with '?'. It waits for the engine.
[[nodiscard]] Response CurveResponse(Mailbox& mailbox, std::string_view query);

}  // namespace cutoffd::http
