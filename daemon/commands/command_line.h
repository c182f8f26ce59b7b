#pragma once

namespace cutoffd {

// Runs the subcommand that the arguments name, and returns the exit status: 0 for success, 1 for a
// failure while working, 2 for bad usage or config.
[[nodiscard]] int RunCommandLine(int argc, const char* const* argv);

}  // namespace cutoffd
