#pragma once

#include <string>
#include <string_view>

namespace cutoffd {

// The web page of daemon/web, as one document. With the JSON of a saved page in it, it needs no
// daemon.
[[nodiscard]] std::string Page(std::string_view saved_json = "null");

}  // namespace cutoffd
