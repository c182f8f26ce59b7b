#pragma once

#include <string>

#include "config/settings.h"

namespace cutoffd {

struct RegistryReply {
  int status = 0;
  std::string body;
};

// Asks for `path` under the registry's URL, waiting ten seconds at most. Throws if no reply comes.
[[nodiscard]] RegistryReply AskRegistry(const RegistrySettings& registry, const std::string& path);

// Without any password, and so fit to be shown.
[[nodiscard]] std::string ShownUrl(const std::string& url);
[[nodiscard]] std::string PercentEncoded(const std::string& text);

}  // namespace cutoffd
