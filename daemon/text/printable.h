#pragma once

#include <string>
#include <string_view>

namespace cutoffd {

// Text from a record, made fit for a metric label, JSON, a log or a terminal: UTF-8 without control
// characters, in at most 128 bytes. Other bytes are spelled \xNN. Longer text is cut, and ends in a
// hash of the whole, so that different values stay apart.
[[nodiscard]] std::string Printable(std::string_view text);

// A quick test that Printable would change nothing. It may err towards false.
[[nodiscard]] bool IsPlain(std::string_view text);

}  // namespace cutoffd
