#include "daemon/store/copy.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <sstream>

#include "core/base/error.h"
#include "daemon/store/store.h"
#include "daemon/store/unfinished.h"

namespace cutoffd {
namespace {

namespace fs = std::filesystem;

constexpr int kAttempts = 100;

// The database's files never change, but for its manifest, which lists them and only grows. So
// files that are open while the manifest stands still are a checkpoint, even once they are deleted.
struct Snapshot {
  std::string manifest;
  uintmax_t manifest_bytes = 0;
  std::map<std::string, std::ifstream> files;
};

std::pair<std::string, uintmax_t> ManifestOf(const fs::path& dir) {
  std::string name;
  if (!std::getline(std::ifstream(dir / "CURRENT"), name))
    throw std::runtime_error(fmt::format("cannot read {}", (dir / "CURRENT").string()));
  std::error_code replaced;
  return {name, fs::file_size(dir / name, replaced)};
}

Snapshot TakeSnapshot(const fs::path& dir) {
  CheckManifestIsWhole(dir);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const auto manifest = ManifestOf(dir);
    Snapshot snapshot{manifest.first, manifest.second};
    for (const fs::directory_entry& entry : fs::directory_iterator(dir)) {
      const std::string name = entry.path().filename();
      if (!name.ends_with(".sst") && name != snapshot.manifest) continue;
      if (std::ifstream file(entry.path(), std::ios::binary); file)
        snapshot.files[name] = std::move(file);
      else if (errno != ENOENT)
        throw std::system_error(errno, std::generic_category(),
                                "cannot read " + entry.path().string());
    }
    if (ManifestOf(dir) == manifest && snapshot.files.contains(snapshot.manifest)) return snapshot;
  }
  throw std::runtime_error(
      fmt::format("{} has no manifest that stands still; it may be damaged", dir.string()));
}

void Sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = descriptor >= 0 && fsync(descriptor) == 0;
  const int error = errno;
  close(descriptor);
  if (!synced)
    throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

void Write(std::istream& in, uintmax_t bytes, const fs::path& path) {
  std::ofstream out(path, std::ios::binary);
  std::vector<char> buffer(1 << 20);
  while (bytes > 0 && in.read(buffer.data(), static_cast<std::streamsize>(
                                                 std::min<uintmax_t>(bytes, buffer.size())))
                              .gcount() > 0) {
    out.write(buffer.data(), in.gcount());
    bytes -= in.gcount();
  }
  out.close();
  if (!out || in.bad())
    throw std::system_error(errno, std::generic_category(), "cannot copy to " + path.string());
  Sync(path);
}

}  // namespace

void CopyState(const fs::path& from, const fs::path& to) {
  if (!Store::Exists(from))
    throw UsageError(fmt::format("{} holds no state of cutoffd", from.string()));
  Store::CheckedFormat(from);
  if (UnfinishedMonitor(from))
    throw UsageError(fmt::format("{} holds an unfinished replay", from.string()));
  fs::remove_all(to / Store::kPartialCopy);
  if (!Store::IsVacant(to))
    throw UsageError(fmt::format("{} is not empty; move it away first", to.string()));

  const fs::path partial = to / Store::kPartialCopy;
  Store::CreateFolder(to);
  fs::create_directory(partial);
  Snapshot snapshot = TakeSnapshot(from / Store::kDatabase);
  for (auto& [name, file] : snapshot.files)
    Write(file, name == snapshot.manifest ? snapshot.manifest_bytes : UINTMAX_MAX, partial / name);
  std::istringstream current(snapshot.manifest + '\n');
  Write(current, UINTMAX_MAX, partial / "CURRENT");
  Sync(partial);
  {
    Database copy(partial, /*create=*/false);
    copy.Verify();
    copy.NoteManifest();
  }
  fs::rename(partial, to / Store::kDatabase);
  // Read only now, in case the original was migrated meanwhile. The copy is not migrated, so the
  // version that wrote the original can still open it.
  Store::Stamp(to, Store::CheckedFormat(from));
}

}  // namespace cutoffd
