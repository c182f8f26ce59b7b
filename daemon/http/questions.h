#pragma once

#include <string_view>

#include "daemon/engine/mailbox.h"
#include "daemon/http/server.h"

namespace cutoffd::http {

// The requests that wait for the engine. `query` is empty or begins with '?'.
[[nodiscard]] Response CurveResponse(Mailbox& mailbox, std::string_view query);
[[nodiscard]] Response FlaggedResponse(Mailbox& mailbox, std::string_view query);

}  // namespace cutoffd::http
