#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"

struct ssl_ctx_st;

namespace cutoffd::http {

// Who may ask, and over what.
class Access {
 public:
  // Reads the files. Throws a UsageError if one is missing or bad.
  explicit Access(const AccessSettings& settings);

  // Null without TLS.
  [[nodiscard]] ssl_ctx_st* Tls() const { return tls_.get(); }
  [[nodiscard]] bool IsOpen() const { return logins_.empty(); }
  // By the request's target and its Authorization header.
  [[nodiscard]] bool Admits(std::string_view target, std::string_view authorization) const;
  // For WWW-Authenticate.
  [[nodiscard]] std::string Challenge() const {
    return logins_.back().scheme + " realm=\"cutoffd\"";
  }

 private:
  struct Login {
    std::string scheme;
    std::string credentials;
  };

  std::shared_ptr<ssl_ctx_st> tls_;
  std::vector<Login> logins_;
};

}  // namespace cutoffd::http
