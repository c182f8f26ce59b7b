#include "daemon/small_file.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/base/error.h"

namespace cutoffd {

namespace {

std::string Read(const std::string& file, std::string_view shown) {
  constexpr size_t kMaxBytes = 1 << 20;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text(kMaxBytes + 1, '\0');
  std::ifstream in(file, std::ios::binary);
  text.resize(in.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kMaxBytes) throw UsageError(fmt::format("{} may be at most 1 MiB", shown));
  if (!in.eof())
    throw UsageError(
        fmt::format("cannot read {}: {}", shown, std::generic_category().message(errno)));
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

}  // namespace

std::string ReadSmallFile(const std::string& file) { return Read(file, file); }

std::string ReadSecret(const std::string& file, std::string_view setting) {
  const std::string shown = fmt::format("the file that `{}` names", setting);
  std::string secret = Read(file, shown);
  absl::StripAsciiWhitespace(&secret);
  if (secret.empty() || std::ranges::any_of(secret, absl::ascii_iscntrl))
    throw UsageError(fmt::format("{} must hold one line of text", shown));
  return secret;
}

}  // namespace cutoffd
