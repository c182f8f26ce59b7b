#pragma once

#include <filesystem>

namespace cutoffd {

// Copies the state as of its last checkpoint into a folder that is missing or empty, and checks the
// copy. A daemon may be running on `from`, which is only read. Until the copy is whole and on disk,
// no Store opens it.
void CopyState(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace cutoffd
