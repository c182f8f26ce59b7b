#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "daemon/http/access.h"

namespace cutoffd::http {

inline constexpr const char* kJson = "application/json";

struct Response {
  unsigned status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
};

// Takes the request's target: its path and query.
using Handler = std::function<Response(std::string_view target)>;

using TargetTest = bool (*)(std::string_view target);

// Serves GET and HEAD on a thread of its own. Slow targets are handled one at a time on a second,
// so that they never hold up a scrape.
class Server {
 public:
  // Throws if it cannot listen.
  Server(const Address& address, Access access, Handler handler, TargetTest is_slow);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  // As in "http://127.0.0.1:19707", with the real port if 0 was asked for.
  [[nodiscard]] std::string Url() const;
  // For the connections from now on.
  void SetAccess(Access access);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cutoffd::http
