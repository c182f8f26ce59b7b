#include "daemon/text/printable.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "core/model/event.h"

namespace cutoffd {
namespace {

constexpr size_t kMaxBytes = 128;

bool IsPrintableAscii(char c) { return c >= ' ' && c <= '~'; }
bool IsContinuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

}  // namespace

bool IsPlain(std::string_view text) {
  return text.size() <= kMaxBytes && std::ranges::all_of(text, IsPrintableAscii);
}

std::string Printable(std::string_view text) {
  const bool is_utf8 = simdjson::validate_utf8(text);
  std::string out;
  for (const char c : text.substr(0, kMaxBytes + 1)) {
    const auto byte = static_cast<unsigned char>(c);
    if (IsPrintableAscii(c) || (is_utf8 && byte >= 0x80)) {
      out += c;
    } else {
      out += fmt::format("\\x{:02x}", byte);
    }
  }
  if (out.size() <= kMaxBytes) return out;
  const std::string ending = fmt::format("~{:08x}", Key::Of(text).words[0]);
  size_t cut = kMaxBytes - ending.size();
  while (IsContinuation(out[cut])) --cut;
  return out.substr(0, cut) + ending;
}

}  // namespace cutoffd
