#include "daemon/store/watched_disk.h"

#include <fmt/core.h>
#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <atomic>
#include <cerrno>
#include <stdexcept>

#include "daemon/store/disk_full.h"

namespace cutoffd {
namespace {

using rocksdb::FileOptions;
using rocksdb::FSWritableFile;
using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

// Statuses pass through unchanged, so that messages keep the system's own words.
class SpaceWatch {
 public:
  IOStatus Run(const auto& operation) {
    errno = 0;
    IOStatus status = operation();
    if (!status.ok() && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) ran_out_ = true;
    return status;
  }
  [[nodiscard]] bool RanOut() const { return ran_out_; }

 private:
  std::atomic<bool> ran_out_ = false;
};

// Over NFS, a quota may show only when the file is synced or closed.
class WatchedFile final : public rocksdb::FSWritableFileOwnerWrapper {
 public:
  WatchedFile(std::unique_ptr<FSWritableFile> file, SpaceWatch& space)
      : FSWritableFileOwnerWrapper(std::move(file)), space_(&space) {}

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  IODebugContext* debug) override {
    return space_->Run([&] { return target()->Append(data, options, debug); });
  }
  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  const rocksdb::DataVerificationInfo& checksum, IODebugContext* debug) override {
    return space_->Run([&] { return target()->Append(data, options, checksum, debug); });
  }
  IOStatus Sync(const IOOptions& options, IODebugContext* debug) override {
    return space_->Run([&] { return target()->Sync(options, debug); });
  }
  IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
    return space_->Run([&] { return target()->Fsync(options, debug); });
  }
  IOStatus Close(const IOOptions& options, IODebugContext* debug) override {
    return space_->Run([&] { return target()->Close(options, debug); });
  }

 private:
  SpaceWatch* space_;
};

}  // namespace

class WatchedDisk::Files final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  [[nodiscard]] const char* Name() const override { return "cutoffd.watched"; }
  [[nodiscard]] bool RanOutOfSpace() const { return space_.RanOut(); }
  [[nodiscard]] bool MetLock() const { return met_lock_; }

  IOStatus NewWritableFile(const std::string& name, const FileOptions& options,
                           std::unique_ptr<FSWritableFile>* file, IODebugContext* debug) override {
    return Open(*file, [&] { return target()->NewWritableFile(name, options, file, debug); });
  }
  IOStatus ReopenWritableFile(const std::string& name, const FileOptions& options,
                              std::unique_ptr<FSWritableFile>* file,
                              IODebugContext* debug) override {
    return Open(*file, [&] { return target()->ReopenWritableFile(name, options, file, debug); });
  }
  IOStatus CreateDirIfMissing(const std::string& name, const IOOptions& options,
                              IODebugContext* debug) override {
    return space_.Run([&] { return target()->CreateDirIfMissing(name, options, debug); });
  }
  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    return space_.Run([&] { return target()->RenameFile(from, to, options, debug); });
  }
  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions& options,
                    IODebugContext* debug) override {
    return space_.Run([&] { return target()->LinkFile(from, to, options, debug); });
  }
  IOStatus LockFile(const std::string& name, const IOOptions& options, rocksdb::FileLock** lock,
                    IODebugContext* debug) override {
    IOStatus status = space_.Run([&] { return target()->LockFile(name, options, lock, debug); });
    // The first is another process's lock. RocksDB gives the second for one of this process.
    if (!status.ok() && (errno == EAGAIN || errno == ENOLCK)) met_lock_ = true;
    return status;
  }

 private:
  IOStatus Open(std::unique_ptr<FSWritableFile>& file, const auto& open) {
    IOStatus status = space_.Run(open);
    if (status.ok()) file = std::make_unique<WatchedFile>(std::move(file), space_);
    return status;
  }

  SpaceWatch space_;
  std::atomic<bool> met_lock_ = false;
};

WatchedDisk::WatchedDisk(rocksdb::Env* disk)
    : files_(std::make_shared<Files>(disk != nullptr ? disk->GetFileSystem()
                                                     : rocksdb::FileSystem::Default())),
      env_(rocksdb::NewCompositeEnv(files_)) {}

WatchedDisk::~WatchedDisk() = default;

void WatchedDisk::Check(const rocksdb::Status& status, std::string_view operation,
                        const std::string& object) const {
  if (status.ok()) [[likely]]
    return;
  const std::string message = fmt::format("cannot {} {}: {}", operation, object, status.ToString());
  // RocksDB may report a failed write much later, and under another code.
  if (status.IsNoSpace() || files_->RanOutOfSpace()) throw DiskFull(message);
  if (files_->MetLock()) {
    throw std::runtime_error(
        fmt::format("{} is locked by another cutoffd; give each its own `state.dir`", object));
  }
  if (!status.IsCorruption() && !status.IsPathNotFound() && !status.IsInvalidArgument())
    throw std::runtime_error(message);
  throw std::runtime_error(
      message +
      ". The state is damaged. Move its folder away; then put a backup in its place with `cutoffd "
      "restore`, or start afresh from what Kafka still has");
}

}  // namespace cutoffd
