#include "daemon/message/registry_client.h"

#include <curl/curl.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "daemon/small_file.h"

namespace cutoffd {
namespace {

constexpr size_t kMaxBodyBytes = 4 << 20;

size_t Append(char* data, size_t /*one*/, size_t size, void* body) {
  auto& text = *static_cast<std::string*>(body);
  return text.size() + size > kMaxBodyBytes ? 0 : (text.append(data, size), size);
}

}  // namespace

RegistryReply AskRegistry(const RegistrySettings& registry, const std::string& path) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  const auto set = [&](CURLoption option, const std::string& text) {
    if (!text.empty()) curl_easy_setopt(curl.get(), option, text.c_str());
  };
  set(CURLOPT_URL, registry.url.substr(0, registry.url.find_last_not_of('/') + 1) + path);
  set(CURLOPT_USERNAME, registry.username);
  set(CURLOPT_PASSWORD, registry.password);
  set(CURLOPT_CAINFO, registry.ca_file);
  set(CURLOPT_SSLCERT, registry.certificate_file);
  set(CURLOPT_SSLKEY, registry.key_file);
  if (!registry.token_file.empty()) {
    set(CURLOPT_XOAUTH2_BEARER, ReadSecret(registry.token_file, "schema_registry.token_file"));
    curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
  }
  RegistryReply reply;
  std::array<char, CURL_ERROR_SIZE> error{};
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, 10L);
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, error.data());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, Append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &reply.body);
  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK) {
    throw std::runtime_error(code == CURLE_WRITE_ERROR ? "its answer is over 4 MiB"
                             : error[0] != '\0'        ? error.data()
                                                       : curl_easy_strerror(code));
  }
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  reply.status = static_cast<int>(status);
  return reply;
}

std::string ShownUrl(const std::string& url) {
  const size_t at = url.rfind('@');
  return at == std::string::npos ? url : url.substr(0, url.find("//") + 2) + url.substr(at + 1);
}

std::string PercentEncoded(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, text.c_str(), 0), curl_free);
  return escaped.get();
}

}  // namespace cutoffd
