#include "config/small_file.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "config/error.h"

namespace cutoffd {

std::string ReadSmallFile(const std::string& file) {
  constexpr size_t kMaxBytes = 1 << 20;
  std::string text(kMaxBytes + 1, '\0');
  std::ifstream in(file, std::ios::binary);
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxBytes) throw UsageError(fmt::format("{} may be at most 1 MiB", file));
  if (!in.eof())
    throw UsageError(
        fmt::format("cannot read {}: {}", file, std::generic_category().message(errno)));
  return text;
}

std::string ReadSecret(const std::string& file) {
  std::string secret = ReadSmallFile(file);
  absl::StripAsciiWhitespace(&secret);
  if (secret.empty() || std::ranges::any_of(secret, absl::ascii_iscntrl))
    throw UsageError(fmt::format("{} must hold one line of text", file));
  return secret;
}

}  // namespace cutoffd
