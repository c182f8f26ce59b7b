#include "daemon/http/access.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <array>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "daemon/small_file.h"

namespace cutoffd::http {
namespace {

void Check(int result, std::string_view setting) {
  if (result == 1) return;
  std::array<char, 256> cause{};
  ERR_error_string_n(ERR_get_error(), cause.data(), cause.size());
  ERR_clear_error();
  throw UsageError(
      fmt::format("cannot use the file that `http.tls.{}` names: {}", setting, cause.data()));
}

}  // namespace

Access::Access(const AccessSettings& settings) {
  if (!settings.bearer_token_file.empty())
    logins_.push_back({"Bearer", ReadSecret(settings.bearer_token_file, "http.bearer_token_file")});
  if (!settings.username.empty())
    logins_.push_back({"Basic", absl::Base64Escape(settings.username + ':' +
                                                   ReadSecret(settings.password_file,
                                                              "http.basic_auth.password_file"))});
  if (settings.certificate_file.empty()) return;
  tls_.reset(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(Tls(), TLS1_2_VERSION);
  // Or an encrypted key would have it wait for a pass phrase.
  SSL_CTX_set_default_passwd_cb(Tls(), [](char*, int, int, void*) { return 0; });
  Check(SSL_CTX_use_certificate_chain_file(Tls(), settings.certificate_file.c_str()),
        "certificate_file");
  Check(SSL_CTX_use_PrivateKey_file(Tls(), settings.key_file.c_str(), SSL_FILETYPE_PEM),
        "key_file");
  Check(SSL_CTX_check_private_key(Tls()), "key_file");
}

bool Access::Admits(std::string_view target, std::string_view authorization) const {
  // Probes cannot log in, and these tell nothing of a model.
  if (IsOpen() || target == "/-/healthy" || target == "/-/ready") return true;
  const size_t space = std::min(authorization.find(' '), authorization.size());
  const std::string_view given = authorization.substr(std::min(space + 1, authorization.size()));
  return std::ranges::any_of(logins_, [&](const Login& login) {
    return Comparable(authorization.substr(0, space)) == Comparable(login.scheme) &&
           given.size() == login.credentials.size() &&
           CRYPTO_memcmp(given.data(), login.credentials.data(), given.size()) == 0;
  });
}

}  // namespace cutoffd::http
