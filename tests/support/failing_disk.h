#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace rocksdb {
class Env;
}

namespace cutoffd::test {

// A disk under RocksDB that can fill up, and can show what a crash would have left of one folder.
class FailingDisk {
 public:
  using Image = std::map<std::string, std::string>;  // Each file's bytes, by its name.
  enum class Crash : uint8_t {
    kKill,       // All that was written stays.
    kPowerLoss,  // Only what was synced does, in files whose names were synced too.
  };

  // All that the folder holds now is taken to be on disk.
  explicit FailingDisk(const std::filesystem::path& folder);
  FailingDisk(const FailingDisk&) = delete;
  FailingDisk& operator=(const FailingDisk&) = delete;
  ~FailingDisk();

  [[nodiscard]] rocksdb::Env* GetEnv() const { return env_.get(); }
  // Both count the changes to files, from any thread. Writing goes on after the crash.
  void CrashAfter(int changes, Crash crash);
  void FillAfter(int changes);
  // None until it has happened.
  [[nodiscard]] std::optional<Image> Wreck() const;

  static void Restore(const Image& image, const std::filesystem::path& folder);

 private:
  class Files;

  std::shared_ptr<Files> files_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace cutoffd::test
